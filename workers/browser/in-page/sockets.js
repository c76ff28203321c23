// Runs first in every window and worker of a guarded page, for the connections that request interception cannot see.
// `allowed` matches the addresses that a WebSocket may have. Any other goes to `blockedUrl`, where it fails as usual.
(allowed, blockedUrl) => {
  const installed = Symbol.for('cartwright.sockets');
  if (globalThis[installed]) return;
  Object.defineProperty(globalThis, installed, { value: true });
  const unguarded = ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'WebSocketStream'];
  for (const name of unguarded) delete globalThis[name];
  // Puppeteer lets a shared or service worker start before this can run in it.
  delete globalThis.SharedWorker;
  const workers = globalThis.ServiceWorkerContainer?.prototype;
  if (workers) workers.register = () => Promise.reject(new DOMException('Service workers are off.', 'SecurityError'));

  // The page can replace any built-in later, so all that the check uses is taken now.
  const { URL, WebSocket, document, location } = globalThis;
  if (!WebSocket) return;
  const { apply, construct } = Reflect;
  const { exec } = RegExp.prototype;
  const href = Object.getOwnPropertyDescriptor(URL.prototype, 'href').get;
  const Guarded = new Proxy(WebSocket, {
    __proto__: null,
    construct(target, input, newTarget) {
      const url = apply(href, new URL(input[0], document?.baseURI ?? location.href), []);
      return construct(target, [apply(exec, allowed, [url]) ? url : blockedUrl + url, input[1] ?? []], newTarget);
    },
  });
  WebSocket.prototype.constructor = Guarded;
  globalThis.WebSocket = Guarded;
};
