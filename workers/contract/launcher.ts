/**
 * How the Worker talks to the local launcher.
 * `GET /resolve?name=` answers a list of addresses. `POST /send` takes an
 * `Envelope` and answers with the store's body, its `Head` in a header; or 502 with a `SendError`.
 * `PUT /in-flight?id=` delays a stop until its `DELETE`, and answers 503 once a stop has begun.
 */
export const HEAD_HEADER = 'x-store-head';

export interface Envelope {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  local: boolean;
  placesOrder?: boolean;
}

export interface Head {
  status: number;
  headers: [string, string][];
}

export interface SendError {
  message: string;
  code?: string;
  neverSent?: boolean;
}
