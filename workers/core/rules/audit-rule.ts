import { jsonPath } from '../json.ts';
import type { Probe } from '../scenarios/scenario.ts';
import type { Artifacts, Reply } from './artifacts.ts';
import type { Result, Rule, Violation } from './rule.ts';

// What a rule about a store's replies is written with.

export type AuditRule = Rule<Artifacts>;

type Found = Violation | Violation[] | false | undefined;

/** The accepted reply to another step of the same probe, over the same transport. */
export type Sibling<Step extends string> = (step: Step) => Reply | undefined;

/** Rules that share their severity, version or page unless they say otherwise. */
export function defineRules(
  shared: Pick<AuditRule, 'severity' | 'page' | 'since' | 'practical' | 'impact' | 'capability'>,
  rules: (Omit<AuditRule, 'severity'> & Partial<Pick<AuditRule, 'severity'>>)[],
): AuditRule[] {
  return rules.map((rule) => ({ ...shared, ...rule }));
}

export function report(
  reply: Pick<Reply, 'exchange_id' | 'transport'>,
  message: string,
  ...path: (string | number)[]
): Violation {
  return { message, path: jsonPath(path), exchange_id: reply.exchange_id, transport: reply.transport };
}

/** Looks at each of the subjects. With none, nothing was tried, and so nothing has passed. */
export function each<Subject>(subjects: readonly Subject[], ifNone: string, look: (subject: Subject) => Found): Result {
  return subjects.length === 0 ? ifNone : subjects.flatMap((subject) => look(subject) || []);
}

/** A result with more violations. If it is why nothing was tried, that stands only when there are none. */
export function together(result: Result, more: Violation[]): Result {
  if (more.length === 0) return result;
  return Array.isArray(result) ? [...result, ...more] : more;
}

export function isStep<Step extends string>(reply: Reply, probe: Probe<Step>, ...steps: NoInfer<Step>[]): boolean {
  return reply.scenario === probe.id && steps.includes(reply.step as Step);
}

/** The answers to a step that say something about what it asked. */
export function answersTo<Step extends string>(audit: Artifacts, probe: Probe<Step>, step: NoInfer<Step>): Reply[] {
  return audit.replies.filter(
    (reply) => isStep(reply, probe, step) && reply.outcome !== 'unanswered' && reply.outcome !== 'crashed',
  );
}

export function siblingOf<Step extends string>(audit: Artifacts, probe: Probe<Step>, reply: Reply): Sibling<Step> {
  return (step) => answersTo(audit, probe, step).find((other) => other.transport === reply.transport && other.accepted);
}

export function whyNotTried<Step extends string>(audit: Artifacts, probe: Probe<Step>, step: NoInfer<Step>): string {
  const asked = audit.replies.find((reply) => isStep(reply, probe, step));
  if (asked?.cut) return 'The reply was too large to keep.';
  if (asked) return 'The answer to the probe showed nothing either way.';
  const { skipped, stopped } = audit.recording;
  return skipped[`${probe.id}/${step}`] ?? stopped ?? 'The audit did not get far enough to try it.';
}

/** The `needs` and `check` of a rule that judges the answers to one step, or those of them that it `applies` to. */
export function onStep<Step extends string>(
  probe: Probe<Step>,
  step: NoInfer<Step>,
  look: (reply: Reply, sibling: Sibling<Step>) => Found,
  applies: (reply: Reply, sibling: Sibling<Step>) => boolean = () => true,
): Pick<AuditRule, 'needs' | 'check'> {
  return {
    needs: [probe],
    check(audit) {
      const answers = answersTo(audit, probe, step).filter((reply) => applies(reply, siblingOf(audit, probe, reply)));
      const found = each(answers, whyNotTried(audit, probe, step), (reply) =>
        look(reply, siblingOf(audit, probe, reply)),
      );
      // A store that refuses every such call would pass any rule that hopes for a refusal.
      const everWorks = ({ tool, transport }: Reply): boolean =>
        audit.replies.some((other) => other.accepted && other.tool === tool && other.transport === transport);
      const isHollow = Array.isArray(found) && found.length === 0 && !answers.some(everWorks);
      return isHollow ? `The store accepted no ${answers[0]?.tool} at all, so its refusal shows nothing.` : found;
    },
  };
}

/** As `onStep`, for a step that several probes take. */
export function onSteps<Step extends string>(
  probes: [Probe<Step>, ...Probe[]],
  step: NoInfer<Step>,
  look: (reply: Reply) => Found,
): Pick<AuditRule, 'needs' | 'check'> {
  const [first, ...others] = probes;
  return {
    needs: probes,
    check: (audit) =>
      together(
        onStep(first, step, look).check(audit),
        others.flatMap((probe) => answersTo(audit, probe, step)).flatMap((reply) => look(reply) || []),
      ),
  };
}

export function isAccepted({ accepted }: Reply): boolean {
  return accepted;
}
