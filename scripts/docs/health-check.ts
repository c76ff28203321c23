import { PROFILE_RULES } from '../../workers/core/rules/profile/health.ts';
import type { ProfileRule } from '../../workers/core/rules/profile/profile-rule.ts';
import { OWN_CAPABILITIES } from '../../workers/core/ucp/capabilities.ts';
import { LODGING_DRAFTS, RELEASES } from '../../workers/core/ucp/versions.ts';

function section([heading, checks]: [string, ProfileRule[]]): string {
  const rows = checks.map(
    ({ id, title, severity, since, why, fix }) =>
      `| \`${id}\` | ${title} | ${severity === 'error' ? 'fail' : 'warn'} | ${since ?? 'all'} | ${why} | ${fix} |`,
  );
  return [
    `### ${heading}`,
    '',
    '| Id | Check | At worst | From | Why | Fix |',
    '|---|---|---|---|---|---|',
    ...rows,
  ].join('\n');
}

export default function healthCheck(): string {
  return `# Discovery and the health check

\`cartwright discover shop.example.com\` fetches \`/.well-known/ucp\`, negotiates as an agent would, and grades the
profile. \`cartwright discover ./ucp.json\` judges a file and contacts nothing.

## Finding the profile

- The root of the domain is tried first. If that has no profile and a path was pasted, the path and its first folder
  are tried, with a warning.
- The profile is read by its shape, and judged by the version that it declares.
- Older profiles in \`supported_versions\` are fetched when they are on the same origin, or when negotiation needs one.
- A relative endpoint, or one in a field that UCP does not define, is listed in \`offered_endpoints\`. It is
  called only if you pass it as the endpoint.
- Private key material is replaced before the profile is shown or stored.

## Negotiation

| Step | What happens |
|---|---|
| \`discover\` | The profile is read. |
| \`version\` | The declared version is taken if it is ${RELEASES.join(', ')} or the lodging draft (${LODGING_DRAFTS.join(', ')}); else the newest of those in \`supported_versions\`. An unpublished date among the releases counts as the release before it, and a version that is not a date is inferred from the profile's shape, both with a warning. Any other is \`version_unsupported\`. |
| \`intersect\` | A capability is \`active\` when Cartwright supports it at a shared version, \`passthrough\` when Cartwright leaves its tools and fields untouched, and \`excluded\` when its version, parent or authority rules it out. |
| \`extensions\` | Each extension is tied to its parents, and one with no active parent is dropped. |
| \`prompt_variant\` | The system prompt for [agent runs](agent.md) is chosen from the active capabilities. |

Cartwright supports ${OWN_CAPABILITIES.map(({ name }) => `\`${name}\``).join(', ')}.

It fetches no schema files, so it honors a \`requires\` only when the profile repeats it. A store given by
\`--endpoint\` has no profile, and is assumed to speak ${RELEASES.at(-1)}.

## The grade

The score is (passes + warnings / 2) / checks, leaving out those skipped. A is 0.9 or more, B 0.8, C 0.7, D 0.6, and
anything less is F. A failed check rules out A. A store with no endpoint or no version that Cartwright can use is F.

A check is skipped when the profile's version makes its subject optional, and the HTTPS checks are skipped for a local
store. Missing CORS headers are advice, and cost nothing.

## The checks

${Object.entries(PROFILE_RULES).map(section).join('\n\n')}
`;
}
