// Runs in the blank page that frames a checkout. It only carries messages: the protocol is spoken by the driver.
(() => {
  const MAX_QUEUED = 100;
  const MAX_LENGTH = 256 * 1024;
  const frame = document.createElement('iframe');
  const events = [];
  let port;

  function queue(event) {
    try {
      const text = JSON.stringify(event);
      if (events.length < MAX_QUEUED && text.length <= MAX_LENGTH) events.push(text);
    } catch {
      // What cannot be written as JSON is not JSON-RPC.
    }
  }

  window.addEventListener('message', ({ source, origin, data }) => {
    if (source === frame.contentWindow) queue({ channel: 'window', origin, data });
  });

  function open(url, sandbox) {
    frame.sandbox = sandbox;
    frame.credentialless = true;
    frame.style = 'width: 100%; height: 100vh; border: 0';
    frame.src = url;
    frame.addEventListener('load', () => queue({ loaded: true }));
    document.body.append(frame);
  }

  function post(message, channel, upgrade, origin) {
    if (channel === 'port') return port.postMessage(message);
    if (!upgrade) return frame.contentWindow.postMessage(message, origin);
    const { port1, port2 } = new MessageChannel();
    port = port1;
    port.onmessage = ({ data }) => queue({ channel: 'port', data });
    message.result.upgrade.port = port2;
    frame.contentWindow.postMessage(message, origin, [port2]);
  }

  window[Symbol.for('cartwright.frame')] = { open, post, take: () => `[${events.splice(0, 10).join(',')}]` };
})();
