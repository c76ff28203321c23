import { asObject, isObject, objectsIn, tryParse } from '../../json.ts';
import { clip } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each } from '../audit-rule.ts';
import { isMisplacedOutcome, lacksRoute, unknownIdsProbe, zeroQuantityProbe } from './errors.ts';
import { type Answered, answersToMalformed, malformedProbe } from './malformed.ts';

const INTERNALS: [what: string, pattern: RegExp][] = [
  ['a stack trace', /Traceback \(most recent call last\)|Stack trace:\s{0,4}(?:\\n)?#0|goroutine \d+ \[running\]/],
  ['a stack trace', /\bat [^\n"]{0,200}?\.(?:[cm]?[jt]s|java|kt|cs):(?:line )?\d+|\.rb:\d+:in /],
  [
    "a path on the server's disk",
    /(?<![\w.:/-])(?:\/(?:var|home|srv|usr|opt|app|Users|tmp)|[A-Z]:\\)[\w./\\@+-]{1,200}\.(?:php|py|rb|[cm]?[jt]s|go|java)\b/,
  ],
  [
    "a database's error",
    /SQLSTATE\[|\b(?:sqlite3|psycopg2?|sqlalchemy\.exc)\.\w*Error|error in your SQL syntax|SQLITE_[A-Z]+:/,
  ],
];

type Failed = Answered & { asked: string };

function errorsIn(audit: Artifacts, counts: (reply: Reply) => boolean): Failed[] {
  const calls = audit.replies.filter(counts).flatMap(({ tool, transport, exchange_id, exchange }) => {
    return exchange?.response ? { asked: tool, transport, exchange_id, response: exchange.response } : [];
  });
  return [...calls, ...answersToMalformed(audit).map((answer) => ({ ...answer, asked: 'malformed JSON' }))];
}

/** What the body is, if it is not an error of the protocol. */
function foreignShape({ transport, response: { body, headers, truncated } }: Failed): string | false {
  if (/^\s*</.test(body)) return 'an HTML page';
  if (truncated || /event-stream/i.test(headers['content-type'] ?? '')) return false;
  const parsed = tryParse(body);
  if (!isObject(parsed)) return body.trim() === '' ? 'no body' : 'a body that is no JSON object';
  const isCoded = typeof parsed.code === 'string' && typeof parsed.content === 'string';
  const isOwn = transport === 'mcp' && ('code' in asObject(parsed.error) || 'result' in parsed);
  if (isOwn || isCoded || objectsIn(parsed.messages).length > 0) return false;
  return `{${clip(Object.keys(parsed).join(', '), 80)}}`;
}

export const errorBodyRules: AuditRule[] = defineRules({ severity: 'warning', practical: true, page: 'overview' }, [
  {
    id: 'error-shape',
    title: "Errors have the protocol's shape",
    fix: 'Replace the framework\'s own error handler. Answer `{"code": "…", "content": "…"}` over REST (in January\'s versions, `messages`) and a JSON-RPC `error` over MCP, so that an agent can tell what to mend.',
    needs: [zeroQuantityProbe, malformedProbe],
    check(audit) {
      // An operation that is not there, or that fails in the wrong layer, has a finding of its own.
      const isReported = (reply: Reply): boolean =>
        reply.httpStatus === 405 ||
        lacksRoute(audit, reply) ||
        (reply.httpStatus === 404 && reply.variation !== 'invalid') ||
        (versionHas(audit.version, 'businessOutcomes') && isMisplacedOutcome(reply));
      const overRest = versionHas(audit.version, 'businessOutcomes') ? '{code, content}' : '{messages}';
      const refusals = errorsIn(audit, (reply) => reply.outcome === 'refused' && !isReported(reply));
      return each(
        refusals.filter(({ response: { status } }) => status >= 400 && status < 500),
        'No request was refused with an HTTP error.',
        (refusal) => {
          const { asked, response, ...place } = refusal;
          const shape = foreignShape(refusal);
          const due = place.transport === 'mcp' ? 'a JSON-RPC error' : overRest;
          const message = `The ${response.status} for ${asked} has ${shape} in place of ${due}.`;
          return shape !== false && { ...place, path: '$', message };
        },
      );
    },
  },
  {
    id: 'error-internals',
    title: "Errors show nothing of the server's insides",
    fix: 'Turn debug output off, log the exception, and answer with a code and a sentence.',
    needs: [unknownIdsProbe, malformedProbe],
    check: (audit) =>
      each(
        errorsIn(audit, ({ accepted, cut }) => !accepted && !cut),
        'No request failed.',
        ({ asked, response, ...place }) => {
          const text = response.body.slice(0, 65_536).replaceAll('\\/', '/');
          const [what] = INTERNALS.find(([, pattern]) => pattern.test(text)) ?? [];
          return what !== undefined && { ...place, path: '$', message: `The error for ${asked} shows ${what}.` };
        },
      ),
  },
]);
