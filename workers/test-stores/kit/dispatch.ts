import { z } from 'zod';
import { protocolError, Rejection } from './errors.ts';
import { type Call, type Dealing, inPerson, type Json, type Operation } from './merchant.ts';
import { negotiate } from './negotiate.ts';
import { paymentHandlers } from './payment.ts';
import { embeddedService } from './profile.ts';

const MAX_DEPTH = 12;
const MAX_KEY_LENGTH = 255;

/** Runs a call from either transport, with the store's fault around it. Throws a `ProtocolError` to refuse it. */
export async function dispatch(call: Call): Promise<Json> {
  const { hooks } = call.visit.store;
  const next = (passed: Call = call): Promise<Json> => perform(passed);
  const payload = await (hooks.call ? hooks.call(call, next) : next());
  hooks.reply?.(payload, call);
  return payload;
}

export function isRejection(payload: Json): boolean {
  return (payload.ucp as Json | undefined)?.status === 'error';
}

async function perform(call: Call): Promise<Json> {
  const operation = (await call.visit.merchant.operations()).find(({ name }) => name === call.tool);
  if (!operation) throw protocolError('unknown_operation', `Tool not found: ${call.tool.slice(0, 100)}`);
  const dealing = isAnonymous(call, operation) ? inPerson(call.visit) : await negotiate(call.profileUrl, call.visit);
  const input = readInput(operation, call.args);
  // A copy through JSON leaves out what is undefined, and shares nothing that a fault could then change.
  const run = (): Json => JSON.parse(JSON.stringify(answer(operation, input, dealing, call)));
  return operation.effect === 'read' ? run() : once(call, operation, input, run);
}

/** General MCP clients know nothing of `meta`, so they may browse without it. Everything else needs a profile. */
function isAnonymous(call: Call, { capability }: Operation): boolean {
  if (capability === undefined) return true;
  return call.transport === 'mcp' && call.args.meta === undefined && capability.includes('.catalog.');
}

function readInput(operation: Operation, args: Json): unknown {
  const parsed = operation.input.safeParse(withoutNulls(args));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map((issue) => `${z.core.toDotPath(issue.path)}: ${issue.message}`);
  throw protocolError('invalid_request', `Invalid arguments. ${problems.join('; ')}`);
}

/** UCP lets a caller send null for "nothing selected", which here is the same as leaving the member out. */
export function withoutNulls(value: unknown, depth: number = MAX_DEPTH): unknown {
  if (typeof value !== 'object' || value === null || depth === 0) return value;
  if (Array.isArray(value)) return value.map((each) => withoutNulls(each, depth - 1));
  const members = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(members.map(([name, each]) => [name, withoutNulls(each, depth - 1)]));
}

/** A key stands for the same request on either transport, so a retry over REST finds what MCP already did. */
function once(call: Call, operation: Operation, input: unknown, run: () => Json): Json {
  const key = call.idempotencyKey;
  if (!key && operation.effect !== 'final') return run();
  if (!key || key.length > MAX_KEY_LENGTH) {
    const place = call.transport === 'mcp' ? 'meta["idempotency-key"]' : 'The Idempotency-Key header';
    throw protocolError('invalid_request', `Invalid arguments. ${place} is required, and should be a new UUID.`);
  }
  const request = JSON.stringify([call.tool, input]);
  const earlier = call.visit.storage.get<{ request: string; payload: Json }>(`key/${key}`);
  if (earlier?.request === request) return earlier.payload;
  if (earlier) throw protocolError('idempotency_conflict', 'This idempotency key was used for another request.');
  const payload = run();
  call.visit.storage.put(`key/${key}`, { request, payload });
  return payload;
}

function answer(operation: Operation, input: unknown, dealing: Dealing, call: Call): object {
  const { capability } = operation;
  try {
    if (capability === undefined) return operation.run(input, dealing);
    if (!dealing.capabilities.has(capability)) {
      throw new Rejection('capabilities_incompatible', `The platform profile lacks ${capability} ${dealing.version}.`);
    }
    return { ucp: envelope(operation, dealing, call), ...operation.run(input, dealing) };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    const ucp = { version: dealing.version, status: 'error' };
    return { ucp, messages: [error.detail], continue_url: `${dealing.pagesUrl}/` };
  }
}

function envelope({ capability = '', payable }: Operation, dealing: Dealing, { visit: { merchant } }: Call): Json {
  const { version } = dealing;
  const relevant = merchant.capabilities
    .filter((each) => each.name === capability || each.extends?.includes(capability))
    .filter(({ name }) => dealing.capabilities.has(name));
  const embedded = payable ? embeddedService(merchant, version) : undefined;
  return {
    version,
    status: 'success',
    capabilities: Object.fromEntries(relevant.map(({ name }) => [name, [{ version }]])),
    services: embedded && { [`dev.ucp.${merchant.service}`]: [embedded] },
    payment_handlers: payable ? paymentHandlers(version) : undefined,
  };
}
