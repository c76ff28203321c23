import { protocolError } from '../kit/errors.ts';
import { htmlResponse, pageNotFound } from '../kit/http.ts';
import type { Fault } from './fault.ts';
import { answering, offering } from './hooks.ts';

function restOnly(respond: () => Response): Pick<Fault, 'profile' | 'http'> {
  return { ...offering('rest'), ...answering(['rest'], respond) };
}

export const restFaults: Fault[] = [
  {
    id: 'path-not-found',
    title: 'The REST routes are not mounted',
    expect: 'path_not_found',
    ...restOnly(pageNotFound),
  },
  {
    id: 'server-error',
    title: 'Every REST call crashes',
    expect: 'server_error',
    ...restOnly(() => Response.json({ code: 'internal_error', content: 'Internal error' }, { status: 500 })),
  },
  {
    id: 'rest-unauthorized',
    title: 'REST wants a token',
    expect: 'unauthorized',
    ...restOnly(() =>
      Response.json(
        { code: 'unauthorized', content: 'Send a bearer token.' },
        { status: 401, headers: { 'www-authenticate': 'Bearer' } },
      ),
    ),
  },
  {
    id: 'rest-invalid-arguments',
    title: 'REST wants a field that UCP does not have',
    expect: 'invalid_arguments',
    ...offering('rest'),
    call: () => Promise.reject(protocolError('invalid_request', 'Invalid arguments. store_id: Required')),
  },
  {
    id: 'rest-business-outcome',
    title: 'REST says "Not enough stock" with a 400',
    expect: 'business_outcome',
    ...offering('rest'),
    call: (call, next) =>
      call.tool === 'create_checkout' ? Promise.reject(protocolError('invalid_request', 'Not enough stock')) : next(),
  },
  {
    id: 'rest-http-error',
    title: 'REST refuses JSON bodies',
    expect: 'http_error',
    ...restOnly(() => htmlResponse(415, 'Unsupported Media Type', 'Send a form.')),
  },
];
