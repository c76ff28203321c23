import type { Change } from '../contract/monitors.ts';
import { plural } from '../core/text.ts';
import type { Field } from './fields.ts';
import type { Facts, Snapshot } from './snapshot.ts';

const MAX_CHANGES = 50;

interface Difference {
  added: Facts;
  removed: Facts;
  altered: [name: string, from: string, to: string][];
}

function compare(before: Facts, after: Facts): Difference {
  const [was, is] = [new Map(before), new Map(after)];
  return {
    added: after.filter(([name]) => !was.has(name)),
    removed: before.filter(([name]) => !is.has(name)),
    altered: after.flatMap(([name, to]): Difference['altered'] => {
      const from = was.get(name) ?? to;
      return from === to ? [] : [[name, from || 'none', to || 'none']];
    }),
  };
}

/** Whether each of a name's values is still there, beside new ones. */
function keepsAll(from: string, to: string): boolean {
  return from.split(', ').every((value) => to.split(', ').includes(value));
}

function change(kind: string, message: string, breaking = false): Change {
  return { kind, message, breaking };
}

function membership(kind: string, noun: string, { added, removed }: Difference, breaksOnRemoval = true): Change[] {
  return [
    ...removed.map(([name]) => change(`${kind}_removed`, `The ${noun} ${name} was removed.`, breaksOnRemoval)),
    ...added.map(([name]) => change(`${kind}_added`, `The ${noun} ${name} was added.`)),
  ];
}

function profileChanges(before: Snapshot['manifest'], after: Snapshot['manifest']): Change[] {
  if (!before || !after) return [];
  const endpoints = compare(before.endpoints, after.endpoints);
  const capabilities = compare(before.capabilities, after.capabilities);
  const keys = compare(before.keys, after.keys);
  // A rotation that leaves one old key in place lets verifiers catch up.
  const noKeySurvives = keys.removed.length + keys.altered.length === before.keys.length;
  const version = `The UCP version changed from ${before.version ?? 'none'} to ${after.version ?? 'none'}.`;
  return [
    ...(before.version === after.version ? [] : [change('version_changed', version, true)]),
    ...membership('endpoint', 'endpoint for', endpoints),
    ...endpoints.altered.map(([name, from, to]) =>
      keepsAll(from, to)
        ? change('endpoint_added', `The endpoints for ${name} are now ${to}.`)
        : change('endpoint_changed', `The endpoint for ${name} moved from ${from} to ${to}.`, true),
    ),
    ...membership('capability', 'capability', capabilities),
    ...capabilities.altered.map(([name, from, to]) =>
      change('capability_changed', `The capability ${name} went from version ${from} to ${to}.`, true),
    ),
    ...membership('key', 'signing key', keys, noKeySurvives),
    ...keys.altered.map(([name]) => change('key_changed', `The signing key ${name} is now a different key.`, true)),
    ...membership('payment_handler', 'payment handler', compare(before.handlers, after.handlers)),
  ];
}

/** What a new optional object requires inside itself breaks nobody, since nobody sends that object yet. */
function newlyRequired(tool: string, before: Field[] | null | undefined, after: Field[] | null): Change[] {
  if (!before || !after) return [];
  const wasRequired = new Map(before.map(([path, required]) => [path, required]));
  return after
    .filter(([path, required, parent]) => required && !wasRequired.get(path) && (!parent || wasRequired.has(parent)))
    .map(([path]) => change('field_required', `The tool ${tool} now requires ${path}.`, true));
}

function toolChanges(before: Snapshot['tools'], after: Snapshot['tools']): Change[] {
  if (!before || !after) return [];
  const names = (tools: typeof after): Facts => tools.map(([name]) => [name, '']);
  const earlier = new Map(before);
  return [
    ...membership('tool', 'tool', compare(names(before), names(after))),
    ...after.flatMap(([name, fields]) => newlyRequired(name, earlier.get(name), fields)),
  ];
}

function verdictChanges(noun: string, verb: 'fail' | 'warn', before?: Facts, after?: Facts): Change[] {
  if (!before || !after) return [];
  const { added, removed } = compare(before, after);
  return [
    ...added.map(([id, title]) => change(`check_${verb}ing`, `The ${noun} "${title}" (${id}) began to ${verb}.`)),
    ...removed.map(([id, title]) => change('check_cleared', `The ${noun} "${title}" (${id}) no longer ${verb}s.`)),
  ];
}

function gradeChanges(before: Snapshot['standing'], after: Snapshot['standing']): Change[] {
  if (!before || before.depth !== after?.depth || before.grade === after.grade) return [];
  return [change('grade_changed', `The grade went from ${before.grade} to ${after.grade}.`)];
}

/** The differences in words, breaking ones first. A part that either check lacks is not compared. */
export function changesBetween(before: Snapshot, after: Snapshot): Change[] {
  const all = [
    ...profileChanges(before.manifest, after.manifest),
    ...toolChanges(before.tools, after.tools),
    ...gradeChanges(before.standing, after.standing),
    ...verdictChanges('health check', 'fail', before.failingChecks, after.failingChecks),
    ...verdictChanges('health check', 'warn', before.warningChecks, after.warningChecks),
    ...verdictChanges('audit rule', 'fail', before.failingRules, after.failingRules),
  ].sort((a, b) => Number(b.breaking) - Number(a.breaking));
  if (all.length <= MAX_CHANGES) return all;
  const rest = all.slice(MAX_CHANGES - 1);
  const more = change(
    'more',
    `And ${plural(rest.length, 'more change')}.`,
    rest.some(({ breaking }) => breaking),
  );
  return [...all.slice(0, MAX_CHANGES - 1), more];
}
