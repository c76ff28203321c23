import { endpointAdvice } from '../failures/problems.ts';
import { restFailure } from '../failures/rest.ts';
import type { Answer } from '../http/outbound.ts';
import { isContainer } from '../json.ts';
import { saysBusinessOutcome } from '../ucp/business-outcomes.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { type Operation, operationFor } from '../ucp/operations.ts';
import { readResource } from '../ucp/resource.ts';
import { type CallMetadata, prepareToSend } from './arguments.ts';
import {
  type Attempt,
  advise,
  type Call,
  type CallError,
  inconclusive,
  refused,
  type StoreConnection,
  unanswered,
  undelivered,
} from './connection.ts';
import { readBody } from './read-body.ts';
import { restRequest } from './rest-request.ts';
import {
  CLIENT_CASES,
  detailsOf,
  GATEWAY_CASES,
  isDenied,
  negotiationFailure,
  readStoreError,
  STATUSES_OF_OUTCOMES,
  type StoreError,
  unauthorizedFailure,
  wantsHeader,
} from './store-errors.ts';

const SOLD_OUT = /^(out_of_stock|insufficient_stock|inventory_exhausted)$/;

/** Out of stock or a handover, said in the protocol's own form. It is the store's answer, as it would be over MCP. */
function isBusinessOutcome(payload: unknown): boolean {
  const { id, status, messages } = readResource(payload);
  const isSoldOut = messages.some(({ code }) => SOLD_OUT.test(code ?? ''));
  return id === null ? isSoldOut && isErrorOutcome(payload) : isSoldOut || status === 'requires_escalation';
}

function errorOfStatus(operation: Operation, storeError: StoreError): CallError {
  const { status, codes, words } = storeError;
  const details = detailsOf(storeError);
  const negotiation = negotiationFailure(storeError);
  if (negotiation) return refused(negotiation);
  if (status >= 500) return inconclusive(restFailure('server_error', { ...details, case: GATEWAY_CASES[status] }));
  if (isDenied(storeError) || wantsHeader(storeError)) return refused(unauthorizedFailure('rest', storeError));
  if (STATUSES_OF_OUTCOMES.includes(status) && saysBusinessOutcome(words))
    return refused(restFailure('business_outcome', details));
  if (status === 404) {
    const mayBeTheId = operation.rest.path.includes('{id}') || codes.some((code) => /^(item|product)_/.test(code));
    return refused(restFailure('path_not_found', { ...details, case: mayBeTheId ? 'unknown_id' : undefined }));
  }
  if (status === 400 || status === 422) return refused(restFailure('invalid_arguments', details));
  const failure = restFailure('http_error', {
    ...details,
    case: status === 402 ? 'declined' : CLIENT_CASES[status],
  });
  // A redirect that was not followed, or a timeout, does not say that nothing happened.
  return status < 400 || status === 408 ? inconclusive(failure) : refused(failure);
}

function readOutcome(
  connection: StoreConnection,
  operation: Operation,
  answer: Answer,
): Pick<Attempt, 'error' | 'result' | 'payload'> {
  const { value, error } = readBody(connection, answer.text);
  if (error) return { error, result: null, payload: null };
  const payload = isContainer(value) ? value : null;
  const result = value === undefined ? answer.text || null : value;
  if (STATUSES_OF_OUTCOMES.includes(answer.status) && isBusinessOutcome(payload)) {
    advise(connection, endpointAdvice('outcome_as_http_error', { detail: `HTTP ${answer.status}.` }));
    return { error: null, result, payload };
  }
  if (answer.status >= 300)
    return { error: errorOfStatus(operation, readStoreError(connection, answer, result)), result, payload };
  const isAnswer = payload !== null || (result === null && operation.action === 'cancel');
  const notJson = inconclusive(restFailure('http_error', { case: 'not_json', status: answer.status }));
  return { error: isAnswer ? null : notJson, result, payload };
}

/** Whether a call has a REST equivalent. An older storefront's `update_cart` shares only its name with ours. */
export function hasRestForm(connection: StoreConnection, url: string, call: Call, metadata: CallMetadata): boolean {
  const operation = operationFor(call.tool);
  return operation !== undefined && restRequest(url, operation, call, metadata, connection.store) !== null;
}

export async function callOverRest(
  connection: StoreConnection,
  url: string,
  call: Call,
  metadata: CallMetadata,
): Promise<Attempt> {
  const failed = (error: CallError | null): Attempt => unanswered('rest', call, error);
  const operation = operationFor(call.tool);
  if (!operation) return failed(refused(restFailure('path_not_found', { case: 'no_route' })));
  await prepareToSend(connection, 'rest', call, { name: call.tool }, metadata);
  const request = restRequest(url, operation, call, metadata, connection.store);
  if (!request) return failed(refused(restFailure('invalid_arguments', { case: 'no_id' })));
  const answer = await connection.httpClient.send({ ...request, placesOrder: operation.effect === 'order' });
  if (!answer.ok) return failed(undelivered(answer));
  return { ...failed(null), ...readOutcome(connection, operation, answer), exchange: answer.exchange };
}
