import { DEEP_REQUESTS, PUBLIC_LIMITS } from '../../workers/core/audit/gather.ts';
import { MAX_WAIT_MS } from '../../workers/core/http/retry-after.ts';
import { limits } from '../../workers/core/limits.ts';
import { formatCount } from '../../workers/core/text.ts';

const size = (bytes: number): string => (bytes < 2 ** 20 ? `${bytes / 2 ** 10} KiB` : `${bytes / 2 ** 20} MiB`);

export default function limitsPage(): string {
  return `# Limits and retention

A hosted playground also has [rate limits and daily quotas](settings.md#rate-limits-and-quotas), which its operator sets.

## Requests and replies

| What | Limit | Past it |
|---|---|---|
| A request to the API | ${size(limits.apiRequestBytes)} | 413 |
| A profile | ${size(limits.profileBytes)} | \`reply_too_large\` |
| A store's reply, or all pages of a tool list, decompressed | ${size(limits.replyBytes)} | \`reply_too_large\` |
| JSON | ${limits.jsonDepth} levels deep, ${formatCount(limits.jsonValues)} values | \`reply_too_large\`, or 400 if you sent it |
| A wait for a store, body included | ${limits.timeoutMs / 1000} s, or a lower \`timeout_ms\` | \`timeout\` |
| Redirects | ${limits.redirects} | \`too_many_redirects\` |
| A tool list | ${formatCount(limits.tools)} tools, ${limits.toolPages} pages | It is cut, with the advice \`tool_list_cut\` |
| A body kept in an exchange | ${size(limits.exchangeBodyBytes)} | It is cut, and marked \`truncated\` |
| Large replies being read at once | A fixed share of memory | 503 |
| A stored \`discover\` or \`tools\` result | ${size(limits.resultBytes)} | It is not stored, and \`result_id\` is null |
| Steps in one test of a scenario file | 100 | The file is refused |
| A long poll with \`?wait=\` | ${limits.waitSeconds} s | Poll again |

## Audits

| Store | Requests | At once |
|---|---|---|
| Public | ${PUBLIC_LIMITS.requests} | ${PUBLIC_LIMITS.atOnce} |
| A local store, a test store or a sandbox | 2,000 | 8 |

\`--deep\` raises the number of requests to ${formatCount(DEEP_REQUESTS)}, and \`--max-requests\` sets any other.

An audit waits as \`Retry-After\` asks, up to ${MAX_WAIT_MS / 1000} s for each transport. It sends nothing more over a transport that asks for
longer. In the playground and the API, an audit may take 10 minutes.

## Sessions and order webhooks

| What | Limit | Past it |
|---|---|---|
| Stores in a session's \`merchants\` | 20 | Later ones are not listed |
| A session | ${formatCount(limits.sessionEvents)} events or ${size(limits.sessionBytes)} | 409 \`session_full\`, before the store is contacted |
| An event, without its exchanges | 1 MiB | Its largest members are emptied, and named in \`omitted\` |
| A page of the timeline | 500 events or 2 MiB, and always one event | Follow \`next\` |
| Messages from one embedded checkout | 500 | Later ones are ignored |
| Webhooks in one [inbox](webhooks.md) | 64 | 429 |
| A webhook's body | 128 KiB | 413 |

## Models

| What | Limit |
|---|---|
| Tools shown to a model | 128 |
| The part of a reply that is shown to a model | The first 100,000 characters |
| A wait for a model's whole answer | ${limits.modelTimeoutMs / 60_000} minutes |
| A wait that a provider asks for before a retry | 65 s |

## On a server

These apply to the playground and the API, and not to the command.

| What | Limit |
|---|---|
| A scenario | 50 steps in all its tests, and 100 s |
| An evaluation | ${limits.evaluationTrials} trials in all |
| Monitors in a hosted workspace | 100 |
| Store connections in a workspace | 100 |
| Workspaces that one person owns | 10 |

## Retention

| What | Kept for |
|---|---|
| \`discover\` and \`tools\` results, audits and evaluations | ${limits.retentionDays} days |
| A session, with its agent runs | ${limits.retentionDays} days after its last use, or for as long as it is shared |
| A guest's workspace | ${limits.retentionDays} days after the guest's last visit |
| A monitor's results, reports and alerts, and each distinct profile that it read | ${limits.retentionDays} days. The current profile stays |
| A monitor's daily counts of checks and passes, and mean latency | 400 days. Uptime shows the last ${limits.uptimeDays} |
| An invitation | 7 days |
| A workspace's stock, carts and bookings at a test store | 2 days after its last write. Only its latest 2,000 writes are kept |
`;
}
