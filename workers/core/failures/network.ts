import { defineFailures, defineNotes } from './define.ts';

export const networkFailure = defineFailures('network', {
  dns_failed: {
    message: 'The host name does not resolve to an address.',
    fix: 'Check the spelling and the DNS record. A development name needs a line in the hosts file.',
  },
  connection_failed: {
    message: 'No connection could be made.',
    fix: 'Check that the server is running, that it listens on this port, and that no firewall is in the way.',
    cases: {
      dropped: {
        message: 'The connection failed before the reply was complete.',
        fix: "Check that the server is running and speaks this scheme on this port, then look for a crash in its log or its proxy's.",
      },
      not_http: {
        message: 'The server answered with something that is not valid HTTP.',
        fix: 'Check the port and the scheme, and that nothing is printed before the status line or inside a header.',
      },
      bad_encoding: {
        message: 'The reply could not be decompressed.',
        fix: 'Make Content-Encoding name the compression that the body really has, and compress it only once.',
      },
      bad_address: {
        message: 'The address is not an absolute HTTP or HTTPS URL.',
        fix: 'Give a full URL, such as https://shop.example.com/ucp/mcp, in the profile and in every Location header.',
      },
    },
  },
  tls_failed: {
    message: 'The TLS handshake failed.',
    fix: 'Serve TLS 1.3 with a certificate for this host name.',
    cases: {
      certificate: {
        message: "The server's certificate is not trusted.",
        fix: 'Serve a current certificate for this host name, with its whole chain. For a store in development, name its authority with --ca-file (CARTWRIGHT_CA_FILE) or skip the check with --insecure (CARTWRIGHT_INSECURE=1).',
      },
      not_tls: {
        message: 'The server does not speak TLS on this port.',
        fix: 'Switch HTTPS on. For a store in development, start the address with http://.',
      },
    },
  },
  timeout: {
    message: 'The store did not finish its reply in time.',
    fix: 'Find the slow step in the server log. Agents give up after a few seconds, so do slow work after replying.',
  },
  too_many_redirects: {
    message: 'The address redirects too many times.',
    fix: 'Answer at the address itself. A loop often comes from a proxy and an application that disagree about HTTPS or www.',
  },
  reply_too_large: {
    message: 'The reply is larger than Cartwright reads.',
    fix: 'Send less at a time: page long lists, and link to images instead of embedding them.',
    cases: {
      too_deep: {
        message: 'The JSON is nested more deeply than Cartwright reads.',
        fix: 'Flatten the document. Look for objects that are written out inside each other, such as a product and its category.',
      },
      too_many_values: {
        message: 'The JSON holds more values than Cartwright reads.',
        fix: 'Page long lists, and leave out fields that an agent does not need.',
      },
    },
  },
  not_public: {
    message: 'The address is not on the public internet, so this server will not contact it.',
    fix: 'Inspect a store in development from your own machine, with `npm start` or the cartwright command, or put it behind a public HTTPS tunnel.',
    cases: {
      not_https: {
        message: 'This server contacts stores over HTTPS only.',
        fix: 'Use an https:// address. To inspect a store over plain HTTP, run Cartwright on your own machine.',
      },
      bare_ip: {
        message: 'The request went to a bare IP address, which Cloudflare does not allow.',
        fix: 'Use a host name. To inspect a store by its IP address, run Cartwright on your own machine.',
      },
      led_inward: {
        message: 'A public store pointed to a private address, which is never followed.',
        fix: 'Name public addresses in the profile, in redirects and in OAuth metadata. Behind a proxy or a tunnel, set the public base URL of the store.',
      },
    },
  },
  bot_wall: {
    message: 'A bot filter answered in place of the store.',
    fix: 'Exempt /.well-known/ucp and the UCP endpoints from challenges in the firewall or CDN. An agent cannot solve one.',
  },
  cancelled: {
    message: 'The request was canceled before the store had answered.',
    fix: 'Nothing is wrong with the store. If the request changes something, read its state before sending it again.',
  },
});

export const wireNote = defineNotes({
  byte_order_mark: {
    message: 'The JSON starts with a byte order mark, which many parsers reject.',
    fix: 'Save the file, or the PHP source that prints it, as UTF-8 without a BOM.',
  },
  text_around_json: {
    message: 'Other text is printed around the JSON, so a strict client cannot read it.',
    fix: 'Send notices to the log instead of the reply (display_errors=Off in PHP), and keep page footers off API routes.',
  },
  not_utf8: {
    message: 'The reply is not valid UTF-8, so a strict client cannot read it.',
    fix: 'Encode every reply as UTF-8, and check the character set of the database connection.',
  },
});
