import { toJson } from '../../json-text.ts';
import { lacksBasket, lacksCheckout } from '../../scenarios/basket.ts';
import { emptyRecording, type RecordedCall } from '../../scenarios/recording.ts';
import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { runAtOnce } from '../../slices.ts';
import { clip } from '../../text.ts';
import { sleep } from '../../time.ts';
import { readId } from '../../ucp/payload.ts';
import { type Artifacts, type Reply, readArtifacts } from '../artifacts.ts';
import { type AuditRule, defineRules, whyNotTried } from '../audit-rule.ts';
import { cartRules } from '../cart/cart.ts';
import { buyerRules } from '../checkout/buyer.ts';
import { buyerIn, linesIn } from '../checkout/contents.ts';
import { determinismRule } from '../checkout/determinism.ts';
import { EXPLORATION } from '../checkout/history.ts';
import { lifecycleRules } from '../checkout/lifecycle.ts';
import { lineRules } from '../checkout/lines.ts';
import { linePriceRules } from '../checkout/prices.ts';
import { readRules } from '../checkout/reads.ts';
import { taxRule } from '../checkout/tax.ts';
import { totalsRules } from '../checkout/totals.ts';
import { evaluate, type RuleInfo, type Violation } from '../rule.ts';
import { CLEAN_UP, type Command, perform, sequences } from './sequences.ts';

const INVARIANTS = [
  ...lineRules,
  ...buyerRules,
  ...readRules,
  ...linePriceRules,
  taxRule,
  determinismRule,
  ...totalsRules,
  ...lifecycleRules,
  ...cartRules,
];
const SEQUENCES = 30;
const CALLS = 500;

interface Failure {
  rule: RuleInfo;
  violation: Violation;
}

/** Judges one sequence as if it were all that the audit had sent. */
function failuresIn(audit: Artifacts, sequence: Reply[], rules: AuditRule[]): Failure[] {
  const replies = sequence.map((reply) => ({ ...reply, scenario: 'sequence' }));
  return evaluate(rules, { ...audit, replies }, audit.version).flatMap(({ rule, violations }) =>
    violations.filter(({ severity }) => severity !== 'info').map((violation) => ({ rule, violation })),
  );
}

/** Makes the calls, and gives the ids of the invariants that they break. */
async function brokenBy(commands: Command[], step: string, context: ProbeContext<string>): Promise<string[]> {
  const calls: RecordedCall[] = [];
  const call: typeof context.call = async (name, tool, args) => {
    const result = await context.call(name, tool, args);
    if (name === CLEAN_UP) return result;
    const { transport, failure, payload, exchangeId: exchange_id } = result;
    const cut = result.outcome === 'unanswered' && { cut: true as const };
    calls.push({
      scenario: EXPLORATION,
      step,
      transport,
      tool,
      arguments: args,
      failure,
      payload,
      exchange_id,
      ...cut,
    });
    return result;
  };
  await perform(commands, step, { ...context, call });
  const { version, capabilities } = context.store;
  const store = { version, capabilities, local: context.options.local, transports: [context.transport] };
  const audit = runAtOnce(readArtifacts({ ...emptyRecording('', ''), store, calls }, store, []));
  return failuresIn(audit, audit.replies, INVARIANTS).map(({ rule }) => rule.id);
}

/** Tries random sequences and shrinks one that fails. Then it looks again, for the invariants that have held so far. */
const explorationProbe = defineProbe<string>({
  id: EXPLORATION,
  priority: 5,
  once: true,
  steps: ['sequence'],
  // Each call may open something that has to be canceled.
  requests: 2 * CALLS,
  skipIf(known) {
    const { deep, local, sandbox } = known.options;
    if (!deep) return 'Needs `--deep`.';
    return local || sandbox ? lacksBasket('cart')(known) && lacksCheckout(known) : 'Needs `--sandbox`.';
  },
  async run(context) {
    const fc = await import('fast-check');
    const { seed } = context.options;
    const tried = new Map<string, string[]>();
    const found = new Set<string>();
    let left = CALLS;
    for (;;) {
      let target: string | undefined;
      const holds = async (commands: Command[]): Promise<boolean> => {
        const key = toJson(commands);
        if (!tried.has(key) && left >= commands.length) {
          left -= commands.length;
          // A built-in store answers without ever yielding, which would hold up timers and interrupts.
          await sleep(0);
          // The step's name carries the seed into the recording.
          tried.set(key, await brokenBy(commands, `seed ${seed}, sequence ${tried.size + 1}`, context));
        }
        const broken = tried.get(key) ?? [];
        target ??= broken.find((id) => !found.has(id));
        return target === undefined || !broken.includes(target);
      };
      await fc
        .assert(fc.property(fc.noBias(sequences(fc, context)), holds), { seed, numRuns: SEQUENCES })
        .catch((error) => {
          // A broken invariant is read from the recording. Anything else is our own bug.
          if (target === undefined) throw error;
        });
      if (target === undefined) return;
      found.add(target);
    }
  },
});

/** `create_cart A (1 × vase); get_cart A`: each basket has a letter, since the store's ids differ on every run. */
function describe(sequence: Reply[]): string {
  const ids: unknown[] = [];
  const letterOf = (id: string): string =>
    String.fromCharCode(65 + (ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1));
  const calls = sequence.map(({ tool, arguments: args, sent, resource, operation }) => {
    const buyer = buyerIn(sent).email;
    const lines = linesIn(sent).map(({ itemId, quantity }) => `${quantity} × ${itemId}`);
    const from = sent.cart_id ? ` from cart ${letterOf(`cart ${readId(sent.cart_id)}`)}` : '';
    const contents = sent.line_items ? ` (${lines.join(', ')}${buyer ? `, for ${buyer}` : ''})` : '';
    return `${tool} ${letterOf(`${operation?.subject} ${readId(args.id) ?? resource.id}`)}${from}${contents}`;
  });
  return clip(calls.join('; '), 2000);
}

/** The shortest for each invariant. Those that the same tool breaks count as one fault, named by the gravest. */
function shortestOf<Found extends Failure & { calls: Reply[] }>(failures: Found[]): Found[] {
  const size = ({ calls }: Found): number => calls.length * 10_000 + describe(calls).length;
  const byRule = new Map(failures.toSorted((one, other) => size(other) - size(one)).map((each) => [each.rule, each]));
  const isError = ({ rule, violation }: Found): number => Number((violation.severity ?? rule.severity) === 'error');
  const gravestLast = [...byRule.values()].sort(
    (one, other) => isError(one) - isError(other) || size(other) - size(one),
  );
  return [...new Map(gravestLast.map((each) => [each.calls.at(-1)?.tool, each])).values()];
}

export const explorationRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'checkout' }, [
  {
    id: 'sequence',
    title: 'Random sequences of calls keep every invariant',
    fix: 'Make the calls that the finding lists, in that order, or run the audit again with its `--seed`.',
    needs: [explorationProbe],
    check(audit) {
      const runs = new Map<string, Reply[]>();
      for (const reply of audit.replies)
        if (reply.scenario === EXPLORATION && reply.step !== CLEAN_UP)
          runs.set(reply.step, [...(runs.get(reply.step) ?? []), reply]);
      if (![...runs.values()].flat().some(({ accepted }) => accepted))
        return whyNotTried(audit, explorationProbe, 'sequence');
      // What the other probes show has its own finding.
      const held = evaluate(INVARIANTS, audit, audit.version).filter(({ severity = 'info' }) => severity === 'info');
      const rules = INVARIANTS.filter((rule) => held.some((each) => each.rule === rule));
      const failures = [...runs.values()].flatMap((sequence) =>
        failuresIn(audit, sequence, rules).map((failure) => {
          const last = sequence.findIndex(({ exchange_id }) => exchange_id === failure.violation.exchange_id);
          return { ...failure, calls: sequence.slice(0, last + 1) };
        }),
      );
      return shortestOf(failures).map(({ rule, violation, calls }) => ({
        severity: rule.severity,
        impact: rule.impact,
        fix: rule.fix,
        ...violation,
        cause: rule.id,
        calls,
        message: `${violation.message} The shortest sequence (${calls[0]?.step.split(',')[0]}): ${describe(calls)}.`,
      }));
    },
  },
]);
