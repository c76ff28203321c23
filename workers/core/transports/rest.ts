import { endpointAdvice } from '../failures/problems.ts';
import { restFailure } from '../failures/rest.ts';
import { isContainer } from '../json.ts';
import type { Answer } from '../net/outbound.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { type Operation, operationFor } from '../ucp/operations.ts';
import { readResource } from '../ucp/resource.ts';
import { type Plumbing, prepareToSend } from './arguments.ts';
import {
  type Attempt,
  advise,
  type Call,
  type Fault,
  type Link,
  refused,
  stalled,
  unanswered,
  undelivered,
} from './link.ts';
import { readBody } from './read-body.ts';
import {
  CLIENT_CASES,
  type Complaint,
  GATEWAY_CASES,
  negotiationFailure,
  particularsOf,
  readComplaint,
  unauthorizedFailure,
  wantsHeader,
} from './refusals.ts';
import { restRequest } from './rest-request.ts';

const STATUSES_OF_OUTCOMES = [400, 409, 422];
const SOLD_OUT = /^(out_of_stock|insufficient_stock|inventory_exhausted)$/;

/** Out of stock or a handover, said in the protocol's own form. It is the store's answer, as it would be over MCP. */
function isBusinessOutcome(payload: unknown): boolean {
  const { id, status, messages } = readResource(payload);
  const isSoldOut = messages.some(({ code }) => SOLD_OUT.test(code ?? ''));
  return id === null ? isSoldOut && isErrorOutcome(payload) : isSoldOut || status === 'requires_escalation';
}

function faultOfStatus(operation: Operation, complaint: Complaint): Fault {
  const { status, codes } = complaint;
  const particulars = particularsOf(complaint);
  const negotiation = negotiationFailure(complaint);
  if (negotiation) return refused(negotiation);
  if (status >= 500) return stalled(restFailure('server_error', { ...particulars, case: GATEWAY_CASES[status] }));
  if (status === 401 || status === 403 || wantsHeader(complaint)) {
    return refused(unauthorizedFailure('rest', complaint));
  }
  if (status === 404) {
    const mayBeTheId = operation.rest.path.includes('{id}') || codes.some((code) => /^(item|product)_/.test(code));
    return refused(restFailure('path_not_found', { ...particulars, case: mayBeTheId ? 'unknown_id' : undefined }));
  }
  if (status === 400 || status === 422) return refused(restFailure('invalid_arguments', particulars));
  const failure = restFailure('http_error', {
    ...particulars,
    case: status === 402 ? 'declined' : CLIENT_CASES[status],
  });
  // A redirect that was not followed, or a timeout, does not say that nothing happened.
  return status < 400 || status === 408 ? stalled(failure) : refused(failure);
}

function readOutcome(link: Link, operation: Operation, answer: Answer): Pick<Attempt, 'fault' | 'result' | 'payload'> {
  const { value, fault } = readBody(link, answer.text);
  if (fault) return { fault, result: null, payload: null };
  const payload = isContainer(value) ? value : null;
  const result = value === undefined ? answer.text || null : value;
  if (STATUSES_OF_OUTCOMES.includes(answer.status) && isBusinessOutcome(payload)) {
    advise(link, endpointAdvice('outcome_as_http_error', { detail: `HTTP ${answer.status}.` }));
    return { fault: null, result, payload };
  }
  if (answer.status >= 300)
    return { fault: faultOfStatus(operation, readComplaint(link, answer, result)), result, payload };
  const isAnswer = payload !== null || (result === null && operation.action === 'cancel');
  const notJson = stalled(restFailure('http_error', { case: 'not_json', status: answer.status }));
  return { fault: isAnswer ? null : notJson, result, payload };
}

/** Whether a call has a REST equivalent. An older storefront's `update_cart` shares only its name with ours. */
export function hasRestForm(link: Link, url: string, call: Call, plumbing: Plumbing): boolean {
  const operation = operationFor(call.tool);
  return operation !== undefined && restRequest(url, operation, call, plumbing, link.store) !== null;
}

export async function callOverRest(link: Link, url: string, call: Call, plumbing: Plumbing): Promise<Attempt> {
  const failed = (fault: Fault | null): Attempt => unanswered('rest', call, fault);
  const operation = operationFor(call.tool);
  if (!operation) return failed(refused(restFailure('path_not_found', { case: 'no_route' })));
  await prepareToSend(link, 'rest', call, { name: call.tool }, plumbing);
  const request = restRequest(url, operation, call, plumbing, link.store);
  if (!request) return failed(refused(restFailure('invalid_arguments', { case: 'no_id' })));
  const answer = await link.door.send({ ...request, placesOrder: operation.effect === 'order' });
  if (!answer.ok) return failed(undelivered(answer));
  return { ...failed(null), ...readOutcome(link, operation, answer), exchange: answer.exchange };
}
