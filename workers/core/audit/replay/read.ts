import { z } from 'zod';
import { auditReportSchema } from '../../../contract/audits.ts';
import { exchangeSchema, failureSchema, jsonObjectSchema } from '../../../contract/common.ts';
import { discoverReplySchema, noteSchema } from '../../../contract/discover.ts';
import { type SessionRecording, sessionRecordingSchema } from '../../../contract/sessions.ts';
import { CartSecrets } from '../../http/cart-secrets.ts';
import { plainMessage } from '../../input-words.ts';
import { asArray, asObject, isContainer, type JsonObject, jsonPath, withDoubles } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { limits } from '../../limits.ts';
import { RequestError } from '../../request-error.ts';
import { FORMAT_VERSION, type Recording } from '../../scenarios/recording.ts';
import { clip } from '../../text.ts';
import { VERSIONS } from '../../ucp/versions.ts';
import { upgradeRecording } from './upgrade.ts';

export type AnyRecording = Recording | Pick<SessionRecording, 'kind' | 'masked' | 'events'>;

const transport = z.enum(['mcp', 'rest']);
const outcome = { failure: failureSchema.nullable(), exchange_id: z.string().nullable() };

const step = { scenario: z.string(), step: z.string(), transport };

const callSchema = z.looseObject({
  ...step,
  tool: z.string(),
  arguments: jsonObjectSchema,
  payload: z.unknown(),
  ...outcome,
});

const servedSchema = z.looseObject({
  url: z.url(),
  redirects: z.array(z.object({ status: z.int(), from: z.string(), to: z.string() })),
  headers: z.record(z.string(), z.string()),
  flaws: z.array(noteSchema),
});

/** As much of a recording's shape as judging and replaying rely on. */
const auditRecordingSchema = z.looseObject({
  ...auditReportSchema.pick({ domain: true, started_at: true, duration_ms: true, journey: true, left_behind: true })
    .shape,
  failure: outcome.failure,
  profile: z
    .looseObject({
      privateKeyPaths: z.array(z.string()),
      older: z.array(jsonObjectSchema),
      served: servedSchema.optional(),
    })
    .nullable(),
  store: z
    .looseObject({
      version: z.enum(VERSIONS),
      transports: z.array(transport),
      capabilities: discoverReplySchema.shape.capabilities,
    })
    .nullable(),
  tool_list: z.looseObject({ tools: z.array(jsonObjectSchema), ...outcome }).nullable(),
  calls: z.array(callSchema),
  accommodations: z.array(callSchema),
  settings: z.object({ arguments: z.array(z.string()), to_order: z.array(z.string()) }).optional(),
  requests: z.array(z.looseObject({ ...step, ...outcome })),
  webhooks: z.array(
    z.looseObject({
      ...step,
      webhook: z.object({ headers: z.record(z.string(), z.string()), body: z.string() }).nullable(),
    }),
  ),
  skipped: z.record(z.string(), z.string()),
  no_item: z.string().nullable(),
  stopped: z.string().nullable(),
  gone: z.array(transport).optional(),
  exchanges: z.array(exchangeSchema),
});

const REPLAYED_EVENTS: unknown[] = ['discover', 'tools', 'call'];

function unreadable(detail: string): RequestError {
  return new RequestError(400, 'invalid_recording', detail);
}

/** Each payload was within the limit on depth when it was recorded, so a deeper file was not written by us. */
function isTooDeep(document: unknown): boolean {
  let level = [document];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > 2 * limits.jsonDepth) return true;
    level = level.flatMap((value) => (isContainer(value) ? Object.values(value) : []));
  }
  return false;
}

function checkFormat({ kind, format_version: version, log, findings }: JsonObject): void {
  const sources = 'Make one with `cartwright audit --record FILE`, or export a session as JSON.';
  if (log) throw unreadable(`This is a HAR file, not a recording. ${sources}`);
  if (findings) throw unreadable(`This is a report, not a recording. ${sources}`);
  if (version === undefined) throw unreadable(`This is not a recording: it has no format_version. ${sources}`);
  if (version !== 1 && version !== FORMAT_VERSION) {
    const advice = typeof version === 'number' && version > FORMAT_VERSION ? 'Update Cartwright.' : 'Record it again.';
    const found = clip(toJson(version), 40);
    throw unreadable(
      `The recording has format_version ${found}, and this Cartwright reads 1 and ${FORMAT_VERSION}. ${advice}`,
    );
  }
  if (kind !== 'audit' && kind !== 'session')
    throw unreadable('The recording\'s kind is neither "audit" nor "session".');
}

/** Checks that a parsed file is an audit's recording or an exported session, and says what is wrong if not. */
export function readRecording(document: unknown): AnyRecording {
  if (isTooDeep(document)) throw unreadable('This is not a recording: it is nested too deeply.');
  const file = asObject(document);
  checkFormat(file);
  const events = Array.isArray(file.events)
    ? asArray(file.events).filter((event) => REPLAYED_EVENTS.includes(asObject(event).type))
    : file.events;
  const audit = file.format_version === 1 && file.kind === 'audit' ? upgradeRecording(file) : file;
  const recording = file.kind === 'audit' ? audit : { ...file, events };
  const schema =
    file.kind === 'audit' ? auditRecordingSchema : sessionRecordingSchema.pick({ masked: true, events: true });
  const issue = schema.safeParse(withDoubles(recording)).error?.issues[0];
  if (issue)
    throw unreadable(`The recording is damaged at ${clip(jsonPath(issue.path))}: ${clip(plainMessage(issue))}.`);
  // A file from 0.1.0 has its cart keys in clear, and a report made from it must not.
  return new CartSecrets().mask(recording as unknown as AnyRecording);
}
