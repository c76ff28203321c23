import type { Capability, DiscoverReply, Endpoint, Health, Negotiation } from '../../workers/contract/discover.ts';
import { describeCheck } from '../../workers/core/reporters/health.ts';
import { ownersLine } from '../../workers/core/reporters/owners.ts';
import { dotted, fixLines, hanging, heading, table } from './layout.ts';
import { exchangeLines, failureLines, noteLines, trafficSummary } from './shared.ts';
import { gradeBadge, marks, printable, style } from './style.ts';

const CAPABILITY_MARKS = { active: marks.pass, passthrough: marks.skip, excluded: marks.fail };

export function discoverLines(reply: DiscoverReply, source: string, verbose = false): string[] {
  const { domain, version, health } = reply;
  const title = style.bold(printable(domain ?? source));
  return [
    dotted(
      title,
      version && `UCP ${printable(version)}`,
      reply.test_store && 'test store',
      trafficSummary(reply.exchanges),
    ),
    ...endpointLines(reply.endpoints),
    ...capabilityLines(reply.capabilities, verbose),
    ...(reply.ok ? negotiationLines(reply.negotiation) : []),
    ...noteLines('Advice', marks.info, reply.advice),
    ...exchangeLines(reply, verbose),
    ...(health ? healthLines(health, verbose) : []),
    ...failureLines(reply.failure),
  ];
}

function endpointLines(endpoints: Endpoint[]): string[] {
  if (endpoints.length === 0) return [];
  const rows = endpoints.map(({ transport, service, url, inspected }) => [
    style.cyan(transport),
    style.dim(printable(service)),
    [url, !inspected && (transport === 'embedded' ? '(payment handoff)' : '(not contacted)')].filter(Boolean).join(' '),
  ]);
  return [...heading('Endpoints'), ...table(rows)];
}

function capabilityLines(capabilities: Capability[], verbose: boolean): string[] {
  if (capabilities.length === 0) return [];
  const rows = capabilities.map(({ name, version, kind, status, reason }) => [
    `${CAPABILITY_MARKS[status]} ${printable(name)}`,
    style.dim(printable(version ?? '')),
    `${status}${kind === 'vendor' ? ', vendor' : ''}${status === 'active' && !verbose ? '' : `: ${reason}`}`,
  ]);
  return [...heading('Capabilities'), ...table(rows)];
}

function negotiationLines({ steps }: Negotiation): string[] {
  const rows = steps.map(({ id, status, detail }) => [`${marks[status]} ${id.replace('_', ' ')}`, detail]);
  return [...heading('Negotiation'), ...table(rows)];
}

function healthLines({ grade, passed, total, checks, commerce_platform }: Health, verbose: boolean): string[] {
  const order = verbose ? ['skip', 'pass', 'warn', 'fail'] : ['pass', 'warn', 'fail'];
  // The worst comes last, where it is still on the screen when the command ends.
  const lines = order
    .flatMap((status) => checks.filter((check) => check.status === status))
    .flatMap((check) => {
      const { status, fix, owner } = check;
      const { heading: title, rest: detail } = describeCheck(check);
      const flawed = status === 'warn' || status === 'fail';
      const first = hanging(`  ${marks[status]} `, title, flawed ? style.bold : String);
      const whose = owner ? hanging('    ', owner.note) : [];
      return flawed || verbose ? [...first, ...hanging('    ', detail), ...whose, ...fixLines(fix, 4)] : first;
    });
  return [
    ...heading('Health check'),
    ...lines,
    '',
    ...(commerce_platform ? hanging('', ownersLine(commerce_platform, checks)) : []),
    dotted(`Grade ${gradeBadge(grade)}`, `${passed} of ${total} checks pass`),
  ];
}
