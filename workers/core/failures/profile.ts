import { RELEASES } from '../ucp/versions.ts';
import { defineFailures, defineNotes } from './define.ts';

export const profileFailure = defineFailures('manifest', {
  manifest_not_found: {
    message: 'The store publishes no UCP profile.',
    fix: 'Serve the profile at /.well-known/ucp, with no file extension. Check that the server does not hide paths that start with a dot.',
    cases: {
      web_page: {
        message: "The store publishes no UCP profile: the site's own 404 page answered.",
        fix: "Serve the profile at /.well-known/ucp. A headless storefront has to forward that path to its commerce platform; for Shopify, try the shop's myshopify.com domain.",
      },
    },
  },
  manifest_not_json: {
    message: 'The profile is not valid JSON.',
    fix: 'Correct the syntax at the place named, or write the file with a JSON encoder.',
    cases: {
      web_page: {
        message: 'A web page came back in place of the profile.',
        fix: 'Give /.well-known/ucp a route of its own, ahead of any catch-all route, sign-in page or password page.',
      },
      empty: {
        message: 'The profile is empty.',
        fix: 'Answer with the JSON document, and look for an error in the log.',
      },
    },
  },
  manifest_invalid: {
    message: 'The document is JSON, but not a UCP profile.',
    fix: 'Put `version`, `services`, `capabilities` and `payment_handlers` inside a top-level `ucp` object.',
  },
  unauthorized: {
    message: 'The store demands credentials for its profile.',
    fix: 'Agents fetch the profile anonymously, so leave /.well-known/ucp open. For a store still behind a password, give user:pass@host or send a header.',
  },
  http_error: {
    message: 'The store answered the request for its profile with an HTTP error.',
    fix: "Answer GET /.well-known/ucp with 200 and the profile. The server's log should say why it did not.",
    cases: {
      status_429: {
        message: 'The store is limiting requests for its profile.',
        fix: 'Wait and try again. The profile is public and cacheable, so exempt it from rate limits.',
      },
      status_502: {
        message: 'A proxy in front of the store could not get the profile from it.',
        fix: 'Check that the application is running, and that the proxy or tunnel points at its port.',
      },
      status_503: {
        message: 'The store is unavailable.',
        fix: 'Try again once it has started or left maintenance mode.',
      },
    },
  },
  version_unsupported: {
    message: 'The store offers no version of UCP that Cartwright speaks.',
    fix: `Declare one of ${RELEASES.join(', ')} in \`ucp.version\`, or list it in \`supported_versions\`.`,
    cases: {
      listed: {
        message: 'The store lists a version that Cartwright speaks, but its profile for that version cannot be used.',
        fix: 'Serve a complete profile at each URL in `supported_versions`, with `ucp.version` equal to its key.',
      },
      refused: {
        message: 'The store refused the version of the platform profile that the request named.',
        fix: 'Accept every version that the profile declares. If the negotiation names a test profile of another version, publish the right one (`cartwright profile`) and set CARTWRIGHT_PROFILE_URL.',
      },
    },
  },
  no_endpoint: {
    message: 'The profile names no endpoint that Cartwright can connect to.',
    fix: 'Under `ucp.services["dev.ucp.shopping"]`, add an `mcp` or `rest` entry whose `endpoint` is an absolute URL. A2A entries are listed but never contacted, and `embedded` is a payment handoff.',
  },
});

export const profileNote = defineNotes({
  profile_in_subfolder: {
    message: 'The profile was found in a subfolder, where agents do not look.',
    fix: "Before going live, serve it at the root of the shop's domain: /.well-known/ucp.",
  },
  endpoint_offered: {
    message: 'The profile seems to name an endpoint, but not in a way that agents can use.',
    fix: 'Declare it under `ucp.services` as an absolute URL. To try it meanwhile, pass it as `endpoint` (`--endpoint`).',
  },
  endpoint_not_https: {
    message: 'This public store declares an endpoint over plain HTTP, so calls to it can be read on the way.',
    fix: 'Declare the https:// address. Agents refuse anything else.',
  },
  no_capabilities: {
    message: 'The profile declares no capabilities. That is allowed, but an agent will find nothing to do.',
    fix: 'List what the store can do under `ucp.capabilities`, starting with dev.ucp.shopping.checkout.',
  },
  profile_cors_missing: {
    message: 'The profile has no Access-Control-Allow-Origin header. This concerns only agents that run in a browser.',
    fix: 'Send `Access-Control-Allow-Origin: *` with the profile, which is public anyway.',
  },
});
