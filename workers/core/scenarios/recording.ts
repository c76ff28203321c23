import type { AuditReport, JourneyStep } from '../../contract/audits.ts';
import type { Exchange, Failure } from '../../contract/common.ts';
import type { Capability } from '../../contract/discover.ts';
import type { Webhook } from '../environment.ts';
import { asObject, type JsonObject } from '../json.ts';
import type { Transport } from '../transports/connection.ts';
import { textsOf } from '../ucp/payload.ts';
import type { Evidence } from '../ucp/profile/file.ts';
import type { Version } from '../ucp/versions.ts';

export const FORMAT_VERSION = 2;

export type AccommodationId = 'patch' | 'flat_arguments' | 'fuller_body';

export interface RecordedStep {
  /** `journey`, `cleanup`, `session` for a person's own call, or a probe's id. */
  scenario: string;
  step: string;
  transport: Transport;
}

export interface RecordedRequest extends RecordedStep {
  failure: Failure | null;
  exchange_id: string | null;
}

export interface RecordedCall extends RecordedRequest {
  tool: string;
  /** In the MCP shape, before `meta` was added. Payment credentials are masked. */
  arguments: JsonObject;
  /** How it differs on purpose from what an agent would send. */
  variation?: 'invalid' | 'other_profile' | 'reused_key';
  payload: unknown;
  /** The payload was too large to keep, so it is null, or a probe's summary of it. */
  cut?: true;
  /** It failed in a way that shows that it placed no order. */
  no_order?: true;
  /** Where an MCP result carried its payload. */
  carried?: { structured: boolean; text: boolean };
}

/** The steps that were taken, each list in the order in which they were begun, and why others were not. */
export interface StepLog {
  calls: RecordedCall[];
  /** Calls that failed as the specification has them, and were then made in another way that worked. */
  accommodations: (RecordedCall & { accommodation: AccommodationId })[];
  requests: RecordedRequest[];
  /** Null where the wait ended with none. `waited_ms` is how long it could have lasted once the store was left alone. */
  webhooks: (RecordedStep & { webhook: Webhook | null; waited_ms?: number })[];
  /** Absent from recordings of releases that tried none. */
  handshakes?: (RecordedStep & { failure: Failure | null })[];
  /** By `scenario/step`. */
  skipped: Record<string, string>;
}

/** All that an audit saw, as plain JSON with secrets masked. Judging it needs no store. */
export interface Recording extends StepLog {
  kind: 'audit';
  format_version: typeof FORMAT_VERSION;
  domain: string;
  /** The command's arguments that would audit the same way, and those that would also allow the order. */
  settings?: { arguments: string[]; to_order: string[] };
  started_at: string;
  duration_ms: number;
  /** Why the store could not be audited at all. */
  failure: Failure | null;
  profile: Evidence | null;
  store: { version: Version; local: boolean; transports: Transport[]; capabilities: Capability[] } | null;
  /** The MCP tool list as the store gave it. */
  tool_list: { tools: JsonObject[]; failure: Failure | null; exchange_id: string | null } | null;
  journey: JourneyStep[];
  /** Why there was nothing to buy, when that is what kept the journey from starting. */
  no_item: string | null;
  /** Why the audit stopped sending before it was done. */
  stopped: string | null;
  interrupted?: true;
  /** The transports whose endpoints went away during the audit. */
  gone?: Transport[];
  left_behind: AuditReport['left_behind'];
  exchanges: Exchange[];
}

/** A recording in which nothing has happened yet. */
export function emptyRecording(domain: string, started_at: string): Recording {
  const steps = {
    calls: [],
    accommodations: [],
    requests: [],
    webhooks: [],
    skipped: {},
    journey: [],
    left_behind: [],
    exchanges: [],
  };
  const unknown = { failure: null, profile: null, store: null, tool_list: null, no_item: null, stopped: null };
  return { kind: 'audit', format_version: FORMAT_VERSION, domain, started_at, duration_ms: 0, ...unknown, ...steps };
}

export function carriageOf(result: JsonObject): RecordedCall['carried'] {
  const structured = Object.keys(asObject(result.structuredContent)).length > 0;
  return { structured, text: textsOf(result).some((text) => text.trimStart().startsWith('{')) };
}
