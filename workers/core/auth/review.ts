import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import { authFailure, authNote } from '../failures/auth.ts';
import type { HttpState } from '../http/keyring.ts';
import type { Answer, Delivery, HttpClient, OutboundRequest } from '../http/outbound.ts';
import { parseJson } from '../http/parse-json.ts';
import { asObject } from '../json.ts';
import { clip } from '../text.ts';
import { describeMessages, readErrorBody } from '../ucp/messages.ts';
import { readChallenge, type SignatureCode, signatureCodeIn } from './challenge.ts';
import { readSignature, signatureBase } from './signatures/base.ts';
import { storeKeys } from './signatures/store-keys.ts';
import { verifyMessage } from './signatures/verify.ts';

/** Turns an answer into an `auth` failure when a token or a signature is what went wrong. */
export async function review(answer: Answer, request: OutboundRequest, httpState: HttpState): Promise<Delivery> {
  const code = signatureCodeIn(answer);
  const refusal = code ? refusedSignature(code, answer, httpState.httpClient) : refusedToken(answer, httpState);
  if (refusal) return { ok: false, failure: httpState.httpClient.mask(refusal), neverSent: true };
  const failure = answer.headers['signature-input'] ? await checkReply(answer, request, httpState) : undefined;
  return failure ? { ok: false, failure: httpState.httpClient.mask(failure), neverSent: false } : answer;
}

function advise({ advice }: HttpClient, note: Note): void {
  if (!advice.some(({ code }) => code === note.code)) advice.push(note);
}

function refusedToken({ status, headers, url }: Answer, { keyring, httpClient }: HttpState): Failure | undefined {
  if (status !== 401 && status !== 403) return undefined;
  const shown = keyring.storedFor(new URL(url));
  if (shown.length < keyring.stored.length) {
    const isShopifys = keyring.stored.some(({ accepts }) => accepts?.(new URL(url)) === false);
    const detail = `The origin is ${clip(new URL(url).origin)}.`;
    advise(httpClient, authNote('credential_withheld', { detail, case: isShopifys ? 'shopify' : undefined }));
  }
  const token = shown.find((credential) => credential.token)?.token;
  if (!token || keyring.hasOwnAuthorization) return undefined;
  const { error, scopes } = readChallenge(headers['www-authenticate']);
  if (error === 'insufficient_scope' && !token.spent) {
    return authFailure('scope_missing', { status, detail: scopes[0] && `It needs ${clip(scopes.join(' '))}.` });
  }
  return token.spent ? (token.failure ?? authFailure('expired', { status })) : undefined;
}

const COMPONENT_AT_FAULT: Partial<Record<SignatureCode, string>> = {
  digest_mismatch: 'content-digest',
  key_not_found: 'keyid',
  algorithm_unsupported: 'keyid',
};

function refusedSignature(code: SignatureCode, answer: Answer, httpClient: HttpClient): Failure {
  const words = clip(httpClient.mask(wordsOf(answer.text)), 300);
  const particulars = { status: answer.status, detail: words && `The store says: ${words}` };
  const sent = answer.exchange.request;
  const signature = readSignature(sent.headers);
  if (!signature) return authFailure(code, particulars);
  const built = signatureBase({ ...sent, url: new URL(sent.url) }, signature.input);
  const component = COMPONENT_AT_FAULT[code] ?? signature.components.find((name) => words.toLowerCase().includes(name));
  return {
    ...(code === 'signature_missing'
      ? authFailure(code, { ...particulars, case: 'lost' })
      : authFailure(code, particulars)),
    signature: { base: built.base ?? null, component: component ?? null },
  };
}

function wordsOf(text: string): string {
  const parsed = parseJson(text);
  if (!parsed.ok) return '';
  const { error } = asObject(parsed.value);
  return describeMessages(readErrorBody(asObject(error).data ?? parsed.value));
}

/** A bad signature fails the call for someone who asked for signing. For anyone else it is advice. */
async function checkReply(
  answer: Answer,
  request: OutboundRequest,
  httpState: HttpState,
): Promise<Failure | undefined> {
  const { status, headers, text, exchange } = answer;
  const asked = { method: request.method, url: new URL(answer.url), headers: exchange.request.headers };
  const verdict = await verifyMessage({ status, headers, body: text, request: asked }, await storeKeys(httpState), {
    now: httpState.env.now(),
    required: text ? ['@status', 'content-digest', 'content-type'] : ['@status'],
  });
  exchange.reply_signature = verdict.ok ? 'verified' : 'failed';
  if (verdict.ok) {
    if (!verdict.bodyChecked) advise(httpState.httpClient, authNote('digest_not_checked'));
    return undefined;
  }
  const { base, component, reason } = verdict;
  exchange.reply_signature_problem = httpState.httpClient.mask(reason);
  const failure = {
    ...authFailure('reply_signature_invalid', { status, detail: reason }),
    signature: { base, component },
  };
  if (httpState.keyring.stored.some(({ sign }) => sign)) return failure;
  advise(httpState.httpClient, { code: failure.code, message: failure.message, fix: failure.fix });
  return undefined;
}
