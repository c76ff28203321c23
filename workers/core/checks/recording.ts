import type { AuditReport, JourneyStep } from '../../contract/audits.ts';
import type { Exchange, Failure } from '../../contract/common.ts';
import type { Capability } from '../../contract/discover.ts';
import type { JsonObject } from '../json.ts';
import type { Transport } from '../transports/link.ts';
import type { Version } from '../ucp/versions.ts';
import type { Evidence } from './health/check.ts';

export const FORMAT_VERSION = 1;

/** Why a call was made, in the order in which calls are judged. `session` is a person's own, and all after `cleanup` are probes. */
export const PURPOSES = [
  'journey',
  'session',
  'cleanup',
  'first-page',
  'next-page',
  'empty-search',
  'lookup',
  'lookup-unknown',
  'variant',
  'selection',
  'unknown-product',
  'sample',
  'cart-replace',
  'convert',
  'convert-again',
  'cart-cancel',
  'cart-gone',
  'open',
  'repeat',
  'conflict',
  'enlarge',
  'replace',
  'reread',
  'cancel',
  'cancel-again',
  'update-canceled',
  'unknown-item',
  'unknown-id',
  'zero-quantity',
  'overfill',
  'agent-absent',
  'agent-missing',
  'agent-malformed',
  'agent-future',
  'agent-disjoint',
  'update-completed',
  'order-anonymous',
] as const;
export type Purpose = (typeof PURPOSES)[number];

export interface RecordedCall {
  purpose: Purpose;
  transport: Transport;
  tool: string;
  /** In the MCP shape, before `meta` was added. Payment credentials are masked. */
  arguments: JsonObject;
  failure: Failure | null;
  payload: unknown;
  /** The payload was too large to keep, so it is null and nothing is concluded from it. */
  cut?: true;
  /** Where an MCP result carried its payload. */
  carried?: { structured: boolean; text: boolean };
  exchange_id: string | null;
}

/** All that an audit saw, as plain JSON with secrets masked. Judging it needs no store. */
export interface Recording {
  kind: 'audit';
  format_version: typeof FORMAT_VERSION;
  domain: string;
  started_at: string;
  duration_ms: number;
  /** Why the store could not be audited at all. */
  failure: Failure | null;
  profile: Evidence | null;
  store: { version: Version; local: boolean; transports: Transport[]; capabilities: Capability[] } | null;
  /** The MCP tool list as the store gave it. */
  tool_list: { tools: JsonObject[]; failure: Failure | null; exchange_id: string | null } | null;
  /** In the order in which they were begun. Several lines of enquiry run at once, so they interleave. */
  calls: RecordedCall[];
  /** Why a probe was not made. */
  omitted: Partial<Record<Purpose, string>>;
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
