import { defineFailures } from './define.ts';

export const ecpFailure = defineFailures('ecp', {
  framing_blocked: {
    message: 'The checkout page refuses to be shown in a frame.',
    fix: "Name the host's origin in the frame-ancestors directive of the checkout page's Content-Security-Policy. Browsers then ignore X-Frame-Options.",
    cases: {
      mixed_content: {
        message: 'The checkout page is served over HTTP, and a page served over HTTPS cannot frame it.',
        fix: 'Give an https:// address as the continue_url.',
      },
      same_origin: {
        message: "The checkout page is on the host's own origin, where a sandbox would not contain it.",
        fix: "Give a continue_url on the store's origin.",
      },
    },
  },
  no_handshake: {
    message: 'The checkout page loaded in the frame, but never sent ec.ready.',
    fix: 'When its URL has ec_version, the page must post the JSON-RPC request ec.ready to window.parent as soon as it renders. Check that redirects keep the ec_ parameters, and that the page works without third-party cookies.',
    cases: {
      not_loaded: {
        message: 'The checkout page did not load in the frame.',
        fix: 'Check that the continue_url opens in a browser with no cookies, and that its checkout has not expired.',
      },
      wrong_origin: {
        message:
          'The frame sent ec.ready from an origin other than that of the continue_url, and a host must ignore it.',
        fix: 'Give the final address of the checkout page as the continue_url, so that it does not redirect to another origin.',
      },
      malformed: {
        message: 'The frame sent ec.ready, but not as a JSON-RPC request.',
        fix: 'Send {"jsonrpc": "2.0", "id": "…", "method": "ec.ready", "params": {"delegate": []}}.',
      },
      upgrade_ignored: {
        message: 'The frame sent ec.ready, but did not repeat it on the MessagePort that the host offered.',
        fix: 'When the result of ec.ready has upgrade.port, send ec.ready again on that port, and use the port for all later messages.',
      },
    },
  },
  no_payment_token: {
    message: 'No payment token was produced: the checkout page reported a payment error.',
    fix: "Check the payment handler's configuration, and that its script works inside a sandboxed frame without third-party cookies. Or accept the payment.credential delegation, so that the host supplies the token.",
    cases: {
      no_handler: {
        message: 'No payment token was produced: the checkout asked for one, but names no payment handler.',
        fix: 'List at least one handler in ucp.payment_handlers of the checkout sent with ec.payment.credential_request.',
      },
      declined: {
        message: 'No payment token was produced: the request for one was canceled on the host.',
        fix: "This is not the store's fault. The checkout should stay open so that the buyer can try again.",
      },
    },
  },
  checkout_error: {
    message: 'The checkout page ended the session with ec.error.',
    fix: "Act on the store's message, or send the buyer to the continue_url in a new tab.",
  },
});
