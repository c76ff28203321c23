import { defineFailures, defineNotes } from './define.ts';

const NOT_LOADED = 'The page could not be loaded in the browser.';
const BUSY = 'All browsers are still busy. Try again in a minute.';

export const webmcpFailure = defineFailures('webmcp', {
  no_model_context: {
    message: 'The page never touches document.modelContext, and declares no tool on a form.',
    fix: 'Call document.modelContext.registerTool() while the page loads, or give a form the toolname and tooldescription attributes. If only some pages have tools, give the URL of one.',
  },
  no_tools: {
    message: 'The page uses modelContext, but had registered no tools when we read it.',
    fix: 'Register tools as the page loads. An agent misses tools that come more than a few seconds later, need a click or a consent banner first, or are kept for other pages; for those, give the URL of such a page.',
    cases: {
      rejected: {
        message: 'The page tried to register a tool, and the browser rejected it.',
        fix: 'Give each tool a unique name, a description, an execute function and an inputSchema that can be written as JSON.',
      },
      forbidden: {
        message: 'The page does not let the browser list its tools.',
        fix: 'Allow the tools feature in the Permissions-Policy header, and do not send Origin-Agent-Cluster: ?0.',
      },
    },
  },
  page_timeout: {
    message: 'The browser could not open the page: it was still loading, with no tools, after two tries.',
    fix: 'Find the request or script that holds up the load event, and register tools before it: a page that is still loading but has its tools is good enough.',
  },
  page_load_failed: {
    message: NOT_LOADED,
    fix: 'Check that the address opens in an ordinary browser: its name, port, certificate and redirects.',
    cases: {
      http_error: { message: NOT_LOADED, fix: 'Serve the page with status 200, or give the URL of one that exists.' },
      challenge: {
        message: NOT_LOADED,
        fix: 'The site showed a bot challenge in place of the page. Let automated browsers through on the pages that offer tools.',
      },
    },
  },
  insecure_context: {
    message: 'The page is not a secure context, and browsers offer WebMCP only to those.',
    fix: 'Serve the page over HTTPS. In development, http://localhost, http://127.0.0.1 and names that end in .localhost also count as secure.',
  },
  not_public: {
    message: 'That address is not a public web page.',
    fix: 'Give the https:// address of a page on the internet that does not redirect to a private one. To inspect a page on your own machine or network, run Cartwright there.',
  },
  browsers_busy: {
    message: BUSY,
    fix: "This is not the store's fault. If you run this instance, CARTWRIGHT_BROWSERS sets how many pages can be open at once.",
    cases: {
      platform_limit: {
        message: BUSY,
        fix: "This is not the store's fault. Browser Rendering refused another browser: the account is at its limit of browsers, launches or daily browser time.",
      },
      crashed: { message: BUSY, fix: "This is not the store's fault. Our browser stopped while it had the page open." },
    },
  },
  browser_unavailable: {
    message: 'No browser is installed on the machine that runs Cartwright.',
    fix: 'Install Chrome or Chromium (apt install chromium, brew install --cask google-chrome, or winget install Google.Chrome), or set CHROME_PATH to one, and start Cartwright again. Everything else works without it.',
    cases: {
      no_api: {
        message: 'Our browser could not offer WebMCP to the page, even with the polyfill.',
        fix: "This is not the store's fault. If you run this instance, update its browser.",
      },
      launch_failed: {
        message: 'Our browser did not start.',
        fix: "This is not the store's fault. If you run this instance, check that the browser starts from a terminal, or set CHROME_PATH to another.",
      },
    },
  },
  tool_not_found: {
    message: 'The page has no tool of that name.',
    fix: 'Read the page again: its tools can change as it navigates or its state changes.',
  },
  tool_error: {
    message: "The page's tool failed.",
    fix: "Check the arguments against the tool's schema, which browsers do not enforce, and then its execute function.",
  },
  tool_timeout: {
    message: "The page's tool did not answer in time. It may still have had its effect.",
    fix: "Make execute settle its promise without waiting for a person. A form's submit handler should call event.respondWith().",
  },
  reply_too_large: {
    message: "The page's tools, or a tool's result, are too large or too deeply nested to read.",
    fix: 'Return less: an agent has to fit all of it into its context.',
  },
  outcome_unknown: {
    message: 'The page closed while its tool ran, so the outcome is unknown. The call was not repeated.',
    fix: 'Look at the store to see whether the call had its effect before you send it again.',
  },
});

export const pageAdvice = defineNotes({
  navigator_model_context: {
    message: 'The page uses navigator.modelContext, which current browsers no longer have.',
    fix: 'Register tools with document.modelContext.registerTool(). Cartwright provided the older API, but an agent in a current browser does not see tools that were given only to it.',
  },
  tool_rejected: {
    message: 'The browser rejected a tool that the page tried to register.',
    fix: 'Give each tool a unique name, a description, an execute function and an inputSchema that can be written as JSON.',
  },
  page_script_error: {
    message: 'A script on the page threw an error.',
    fix: 'Check whether it stops the code that registers the tools.',
  },
  page_still_loading: {
    message: 'The page was still loading when we read its tools.',
    fix: 'Any tool that it registers later is missing here. Look for the request that holds up the load event.',
  },
  page_requests_blocked: {
    message: 'The page asked for an address that is not public, and we blocked the request.',
    fix: 'Load scripts and data from public HTTPS addresses only.',
  },
  page_reopened: {
    message: "This session's page had been closed, so it was opened again with no cookies or stored state.",
    fix: 'Repeat any earlier step, such as filling the cart. A page closes after a few idle minutes, or sooner when others wait for its browser.',
  },
  page_navigated: {
    message: 'The tool led to another page.',
    fix: 'Read the tools again: each page registers its own.',
  },
  form_needs_person: {
    message: 'The form has no toolautosubmit attribute, so we pressed its submit button for you.',
    fix: "In a buyer's browser the agent fills in the form and waits for the buyer. Add toolautosubmit if no confirmation is needed.",
  },
});
