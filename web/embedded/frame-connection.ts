import { type Signal, signal } from '@preact/signals';
import type { CheckoutMessage, EmbeddedReply } from '../../workers/contract/browser.ts';
import type { Failure } from '../../workers/contract/common.ts';
import { type Channel, EmbeddedHost, type HostState } from '../../workers/core/embedded/host.ts';
import { type EmbeddedOffer, HANDSHAKE_MS } from '../../workers/core/embedded/offer.ts';
import { ecpFailure } from '../../workers/core/failures/ecp.ts';
import { asObject, type JsonObject } from '../../workers/core/json.ts';
import { limits } from '../../workers/core/limits.ts';
import { api, asError } from '../lib/api.ts';

/** A page cannot see why its frame is silent, so after this long we ask the server to read the headers. */
const CHECK_HEADERS_MS = 1000;

/** Joins the protocol's host to an iframe in this page, and to the session's timeline. */
export class FrameConnection {
  readonly messages = signal<CheckoutMessage[]>([]);
  /** Why there is no handshake. */
  readonly silence = signal<Failure | undefined>(undefined);
  readonly recordingError = signal<Error | undefined>(undefined);
  readonly state: Signal<HostState>;
  readonly #offer: EmbeddedOffer;
  readonly #sessionId: string;
  readonly #host: EmbeddedHost;
  #frame: HTMLIFrameElement | undefined;
  #port: MessagePort | undefined;
  #timer: number | undefined;
  #recording: Promise<unknown> = Promise.resolve();

  constructor(offer: EmbeddedOffer, sessionId: string) {
    this.#offer = offer;
    this.#sessionId = sessionId;
    this.#host = new EmbeddedHost(offer, {
      post: (...posted) => this.#post(...posted),
      record: (message) => this.#record(message),
      now: Date.now,
    });
    this.state = signal(this.#host.state);
  }

  /** Starts listening, and returns the way to stop. */
  attach(frame: HTMLIFrameElement): () => void {
    const listening = new AbortController();
    this.#frame = frame;
    const onMessage = ({ source, origin, data }: MessageEvent): void => {
      if (source === frame.contentWindow) this.act((host) => host.receiveFromWindow(data, origin));
    };
    window.addEventListener('message', onMessage, { signal: listening.signal });
    frame.addEventListener('load', () => this.#onLoad(), { signal: listening.signal });
    this.#ifSilentAfter(limits.timeoutMs, () => this.#diagnose(ecpFailure('no_handshake', { case: 'not_loaded' })));
    return () => {
      listening.abort();
      clearTimeout(this.#timer);
      this.#port?.close();
    };
  }

  act(action: (host: EmbeddedHost) => void): void {
    action(this.#host);
    this.state.value = this.#host.state;
    if (this.#host.state.phase !== 'waiting') this.silence.value = undefined;
  }

  #onLoad(): void {
    this.#ifSilentAfter(CHECK_HEADERS_MS, async () => {
      const failure = await this.#checkHeaders();
      if (failure) this.#diagnose(failure);
      else this.#ifSilentAfter(HANDSHAKE_MS - CHECK_HEADERS_MS, () => this.#diagnose(this.#host.handshakeFailure()));
    });
  }

  /** Replaces any earlier wait. */
  #ifSilentAfter(ms: number, then: () => unknown): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#host.state.phase === 'waiting' && then(), ms);
  }

  #diagnose(failure: Failure): void {
    if (this.#host.state.phase === 'waiting') this.silence.value = failure;
  }

  /** Our server may be unable to reach a page that this browser can, so only a verdict on the page itself counts. */
  async #checkHeaders(): Promise<Failure | undefined> {
    if (this.#host.state.ready) return undefined;
    const { url, version } = this.#offer;
    const input = { url, version, host_origin: location.origin, handshake: false, session_id: this.#sessionId };
    const reply = await api.post<EmbeddedReply>('/inspect/embedded', input).catch(() => undefined);
    return reply?.failure?.layer === 'ecp' ? reply.failure : undefined;
  }

  #post(message: JsonObject | string, channel: Channel, upgrade: boolean): void {
    const { origin } = new URL(this.#offer.url);
    if (channel === 'port') this.#port?.postMessage(message);
    else if (!upgrade || typeof message === 'string') this.#frame?.contentWindow?.postMessage(message, origin);
    else {
      const { port1, port2 } = new MessageChannel();
      this.#port?.close();
      this.#port = port1;
      port1.onmessage = ({ data }) => this.act((host) => host.receiveFromPort(data));
      const result = { ...asObject(message.result), upgrade: { port: port2 } };
      this.#frame?.contentWindow?.postMessage({ ...message, result }, origin, [port2]);
    }
  }

  /** One at a time, so that the timeline has them in order. */
  #record(recorded: CheckoutMessage): void {
    const { direction, channel, message } = recorded;
    const body = { url: this.#offer.url, direction, channel, message };
    this.messages.value = [...this.messages.value, recorded];
    this.#recording = this.#recording
      .then(() => api.post(`/sessions/${this.#sessionId}/embedded-messages`, body))
      .catch((error: unknown) => {
        this.recordingError.value = asError(error);
      });
  }
}
