import type { CheckoutMessage } from '../../contract/browser.ts';
import type { Failure } from '../../contract/common.ts';
import { ecpFailure } from '../failures/ecp.ts';
import { asArray, asObject, asString, isObject, type JsonObject, withDoubles } from '../json.ts';
import { toJson } from '../json-text.ts';
import { clip } from '../text.ts';
import { paymentHandlerIds } from '../ucp/payment.ts';
import { addressAnswer, type Payment, paymentAnswer } from './answers.ts';
import {
  errorsIn,
  type FrameMessage,
  failureReply,
  maskCredentials,
  type RequestId,
  readFrameMessage,
  successReply,
  unknownMethodReply,
} from './messages.ts';
import { DELEGATIONS, type Delegation, type EmbeddedOffer } from './offer.ts';

export type Channel = CheckoutMessage['channel'];

/** What the host needs from whatever holds the frame: our web page, or a headless browser. */
interface FrameLink {
  /** With `upgrade`, adds a new MessagePort to the message as `result.upgrade.port` and listens on its other end. */
  post(message: JsonObject | string, channel: Channel, upgrade: boolean): void;
  record(message: CheckoutMessage): void;
  now(): number;
}

export interface HostState {
  /** The frame has sent `ec.ready`, on either channel. */
  ready: boolean;
  upgraded: boolean;
  phase: 'waiting' | 'connected' | 'completed' | 'ended';
  /** The delegations that we asked for and the store accepted. */
  delegate: Delegation[];
  checkout?: JsonObject | undefined;
  /** A request that waits for the person. */
  pending?: { delegation: Delegation; url?: string | undefined } | undefined;
  failure?: Failure | undefined;
}

const PAYMENT_ERROR = /^payment_(?:failed|error)$|^tokeni[sz]ation/;
const MAX_MESSAGES = 500;
/** Masking a shorter token wherever it occurs would blot out ordinary text. */
const MIN_SECRET_LENGTH = 6;

/** The host's side of the Embedded Checkout Protocol. It releases nothing until the person answers `pending`. */
export class EmbeddedHost {
  state: HostState = { ready: false, upgraded: false, phase: 'waiting', delegate: [] };
  readonly #offer: EmbeddedOffer;
  readonly #link: FrameLink;
  readonly #tokens: string[] = [];
  #asked: Request | undefined;
  #stumble: 'wrong_origin' | 'malformed' | undefined;
  #received = 0;

  constructor(offer: EmbeddedOffer, link: FrameLink) {
    this.#offer = offer;
    this.#link = link;
  }

  /** The caller has checked that the event's source is the frame. */
  receiveFromWindow(data: unknown, origin: string): void {
    if (origin === new URL(this.#offer.url).origin) this.#receive(data, 'window');
    else if (readFrameMessage(data)?.method === 'ec.ready') this.#stumble = 'wrong_origin';
  }

  receiveFromPort(data: unknown): void {
    this.#receive(data, 'port');
  }

  /** Why there is no handshake, for when the wait for one is over. */
  handshakeFailure(): Failure {
    const cause = this.state.ready ? 'upgrade_ignored' : this.#stumble;
    return ecpFailure('no_handshake', cause && { case: cause });
  }

  pay({ handlerId, token }: Payment): void {
    if (this.state.pending?.delegation !== 'payment.credential') return;
    if (token.length >= MIN_SECRET_LENGTH) this.#tokens.push(token);
    this.#answer('payment.credential', { checkout: paymentAnswer(this.#offer.version, handlerId, token) });
  }

  chooseInstrument(handlerId: string): void {
    this.#answer('payment.instruments_change', { checkout: paymentAnswer(this.#offer.version, handlerId) });
  }

  chooseAddress(address: Record<string, string>): void {
    const checkout = addressAnswer(this.#offer.version, this.state.checkout, address);
    this.#answer('fulfillment.address_change', { checkout });
  }

  confirmOpened(): void {
    this.#answer('window.open', {});
  }

  decline(): void {
    const delegation = this.state.pending?.delegation;
    if (!this.#asked) return;
    const code = delegation === 'window.open' ? 'window_open_rejected_error' : 'abort_error';
    this.#refuse(this.#asked, code, 'The request was canceled on the host.');
    this.#asked = undefined;
    this.#update({ pending: undefined });
    if (delegation === 'payment.credential') {
      this.#update({ failure: ecpFailure('no_payment_token', { case: 'declined' }) });
    }
  }

  #receive(data: unknown, channel: Channel): void {
    const message = this.#received < MAX_MESSAGES ? readFrameMessage(data) : undefined;
    if (!message) return;
    this.#received += 1;
    const { id, method, body } = message;
    this.#record(
      { direction: 'from_store', channel, method, kind: id === undefined ? 'notification' : 'request' },
      body,
    );
    if (method === 'ec.ready' && (id === undefined || body.jsonrpc !== '2.0')) this.#stumble = 'malformed';
    else if (id !== undefined) this.#onRequest({ ...message, id, channel });
    else if (method === 'ec.error' || this.#isLive(channel)) this.#onNotification(message);
  }

  #isLive(channel: Channel): boolean {
    return this.state.phase === 'connected' && this.state.upgraded === (channel === 'port');
  }

  #onRequest(request: Request): void {
    const delegation = DELEGATIONS.find((name) => request.method === `ec.${name}_request`);
    if (request.method === 'ec.ready') this.#onReady(request);
    else if (request.method === 'ec.auth') this.#refuse(request, 'not_supported_error', 'This host has no credential.');
    else if (!delegation) this.#reply(request, 'error', unknownMethodReply(request.id));
    else if (!this.#isLive(request.channel) || this.#asked) {
      this.#refuse(request, 'invalid_state_error', 'Finish the handshake and any open request, on the agreed channel.');
    } else if (!this.state.delegate.includes(delegation)) {
      this.#refuse(request, 'not_supported_error', `${delegation} was not agreed in the handshake.`);
    } else this.#onDelegation(request, delegation);
  }

  /** A frame that navigates says `ec.ready` again, so each one on the window starts a new handshake. */
  #onReady(request: Request): void {
    const accepted = asArray(request.params.delegate);
    // A port cannot travel inside JSON text.
    const upgrade = request.channel === 'window' && !request.asText;
    this.#asked = undefined;
    this.#update({
      ready: true,
      upgraded: request.channel === 'port',
      delegate: this.#offer.delegate.filter((name) => accepted.includes(name)),
      pending: undefined,
      ...(this.state.phase !== 'completed' && { phase: upgrade ? 'waiting' : 'connected', failure: undefined }),
    });
    const result = upgrade ? { upgrade: { port: '[MessagePort]' } } : {};
    this.#reply(request, 'result', successReply(request.id, this.#offer.version, result), upgrade);
  }

  #onDelegation(request: Request, delegation: Delegation): void {
    const url = asString(request.params.url);
    if (isObject(request.params.checkout)) this.#update({ checkout: request.params.checkout });
    if (delegation === 'window.open' && !url?.startsWith('https://')) {
      this.#refuse(request, 'window_open_rejected_error', 'Only https links are opened.');
    } else if (delegation.startsWith('payment.') && paymentHandlerIds(this.state.checkout).length === 0) {
      this.#refuse(request, 'not_supported_error', 'The checkout names no payment handler.');
      this.#update({ failure: ecpFailure('no_payment_token', { case: 'no_handler' }) });
    } else {
      this.#asked = request;
      this.#update({ pending: { delegation, url }, failure: undefined });
    }
  }

  #onNotification({ method, params }: FrameMessage): void {
    if (method === 'ec.error') {
      // Some versions put the error straight into `params`.
      const body = isObject(params.error) ? params.error : params;
      const detail = this.#quote(errorsIn(body)[0]?.content);
      const failure = this.#paymentFailure(body) ?? ecpFailure('checkout_error', { detail });
      this.#end({ phase: 'ended', failure });
      return;
    }
    if (isObject(params.checkout)) this.#update({ checkout: params.checkout });
    if (method === 'ec.complete') this.#end({ phase: 'completed', failure: undefined });
    else this.#update({ failure: this.state.failure ?? this.#paymentFailure(params.checkout) });
  }

  /** When the host supplies the token, a payment error is a decline, which the checkout itself shows. */
  #paymentFailure(holder: unknown): Failure | undefined {
    if (this.state.delegate.includes('payment.credential')) return undefined;
    const error = errorsIn(holder).find(({ code }) => PAYMENT_ERROR.test(code ?? ''));
    return error && ecpFailure('no_payment_token', { detail: this.#quote(error.content) });
  }

  #quote(content: string | undefined): string {
    return content ? `It said: "${clip(String(maskCredentials(content, this.#tokens)))}"` : '';
  }

  #end(change: Partial<HostState>): void {
    this.#asked = undefined;
    this.#update({ ...change, pending: undefined });
  }

  #answer(delegation: Delegation, result: JsonObject): void {
    const request = this.#asked;
    if (!request || this.state.pending?.delegation !== delegation) return;
    this.#end({});
    this.#reply(request, 'result', successReply(request.id, this.#offer.version, result));
  }

  #refuse(request: Request, code: string, content: string): void {
    this.#reply(request, 'error', failureReply(request.id, this.#offer.version, code, content));
  }

  #reply(request: Request, kind: 'result' | 'error', body: JsonObject, upgrade = false): void {
    this.#record({ direction: 'to_store', channel: request.channel, method: request.method, kind }, body);
    // An object that is posted to another window can hold only doubles.
    this.#link.post(request.asText ? toJson(body) : asObject(withDoubles(body)), request.channel, upgrade);
  }

  #record(about: Omit<CheckoutMessage, 'message' | 'at'>, body: JsonObject): void {
    const at = new Date(this.#link.now()).toISOString();
    this.#link.record({ ...about, message: asObject(maskCredentials(body, this.#tokens)), at });
  }

  #update(change: Partial<HostState>): void {
    this.state = { ...this.state, ...change };
  }
}

interface Request extends FrameMessage {
  id: RequestId;
  channel: Channel;
}
