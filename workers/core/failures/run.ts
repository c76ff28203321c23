import { defineNotes } from './define.ts';

const NOT_THE_STORE = "This is not the store's fault.";

/** The `error_type` of a run that failed. */
export const runEnding = defineNotes({
  provider_error: {
    message: `The model's provider had an outage. ${NOT_THE_STORE}`,
    fix: "Try again in a few minutes, or choose another provider. The provider's status page may say more.",
    cases: {
      rate_limit: {
        message: `The model's provider is limiting how fast this key may send requests. ${NOT_THE_STORE}`,
        fix: "Wait a minute and run again, or raise the key's rate limit with the provider.",
      },
      no_credit: {
        message: `The account at the model's provider has used up its credit or its daily allowance. ${NOT_THE_STORE}`,
        fix: 'Add credit with the provider, or use another key.',
      },
      overloaded: {
        message: `The model's provider is overloaded. ${NOT_THE_STORE}`,
        fix: 'Try again in a few minutes, or choose another model.',
      },
      bad_key: {
        message: `The model's provider did not accept the key. ${NOT_THE_STORE}`,
        fix: 'Check that the key is whole, belongs to this provider, and may use this model.',
      },
      rejected: {
        message: `The model's provider rejected the request. ${NOT_THE_STORE}`,
        fix: "Check the model's name and address, that it can call tools, and that the conversation fits its context.",
      },
      tools_dropped: {
        message: `The model's server did not show it the store's tools. ${NOT_THE_STORE}`,
        fix: 'Serve a model whose chat template takes tools, or give llama-server such a template with --chat-template-file.',
      },
      timeout: {
        message: `The model's provider did not finish its answer in time. ${NOT_THE_STORE}`,
        fix: 'Try again, or choose a faster model. A model on your own machine may need more threads, or a smaller prompt.',
      },
      unreachable: {
        message: `The model's address could not be reached. ${NOT_THE_STORE}`,
        fix: 'Check the address and that its server is running. A hosted Cartwright reaches public HTTPS addresses only.',
      },
      cut_off: {
        message: `The model's answer was cut off, so no tool call in it was run. ${NOT_THE_STORE}`,
        fix: 'Run again, or choose a model with a larger context or output limit.',
      },
    },
  },
  model_refusal: {
    message: 'The model declined the task.',
    fix: 'Say in the task that this is a test of a store, or choose another model. If it declined just after a tool call, read that reply for text that could have alarmed it.',
    cases: {
      empty: {
        message: 'The model said nothing, and called no tool.',
        fix: 'Send a follow-up such as "go on", or choose another model.',
      },
      malformed_call: {
        message: 'The model tried to call a tool, but did not write the call in a form that its provider could read.',
        fix: "Choose a model that was trained to call tools. On a local server, turn on tool calling (llama.cpp's --jinja).",
      },
    },
  },
  turn_limit: {
    message: 'The run used all of its turns before the model gave an answer.',
    fix: 'It was not repeating itself, so raise max_turns, or send a follow-up to let it go on.',
    cases: {
      script: {
        message: 'The script used all of its steps before it was done.',
        fix: 'Raise max_turns, or send the follow-up "go on".',
      },
      repeated_call: {
        message: 'The run used all of its turns: the model kept making the same call.',
        fix: "Check that the tool's reply gives what the next step needs, and that its description says what that step is. If so, choose a stronger model.",
      },
      repeated_error: {
        message: 'The run used all of its turns: the model kept getting the same error.',
        fix: 'Open the failing call in the Inspector. Fix the error, or make its message say what to send instead.',
      },
    },
  },
  token_limit: {
    message:
      'The run used its budget of tokens. Each tool definition and reply is sent to the model again on every turn.',
    fix: 'Return fewer results and fields, shorten the tool definitions, or raise max_tokens.',
  },
  no_webmcp_tools: {
    message: "The store's page offers no WebMCP tools, so there was nothing for the model to use.",
    fix: 'Register tools with document.modelContext as the page loads, or choose a UCP connection.',
  },
});

/** What the calls and the answer show to have gone wrong, whether or not the run failed. */
export const runDiagnosis = defineNotes({
  call_failed: {
    message: 'The store failed to answer a call, and the run did not get past that.',
    fix: "Open the call in the Inspector, and look for it in the store's logs.",
  },
  valid_call_refused: {
    message: 'The store refused a call that fitted its schema and used only ids that it had given.',
    fix: "Accept what the tool's schema allows and the ids in your own replies, or declare the extra requirement in the schema.",
  },
  flawed_reply: {
    message: 'The store accepted a call, but its reply is wrong, or lacks what a buyer needs to continue.',
    fix: 'Open the call in the Inspector. An audit of the store names the rule that the reply breaks.',
  },
  dead_end: {
    message: "The script's calls were accepted, but the store's replies did not say how to finish.",
    fix: 'Name what is missing in `messages`, or hand over with `requires_escalation` and a `continue_url`.',
  },
  invalid_call: {
    message: `The model made a call that did not fit the schema or the ids that it had been shown, and did not correct it. ${NOT_THE_STORE}`,
    fix: 'Choose a stronger model. If several models make this mistake, give the field a description and an example.',
  },
  false_claim: {
    message: 'The model said that it had ordered, but the store confirmed no order for this task.',
    fix: "Choose a stronger model, and take an order's state from the store, never from a model's words.",
  },
  no_call: {
    message: "The model answered without calling any of the store's tools.",
    fix: "Choose a model that was trained to call tools. On a local server, turn on tool calling (llama.cpp's --jinja).",
  },
  stopped_short: {
    message: 'The model stopped before the task was done, though the store had refused no call.',
    fix: 'Send a follow-up such as "go on", or choose a stronger model.',
  },
  beyond_script: {
    message: `The task needs something that the script cannot do. ${NOT_THE_STORE}`,
    fix: 'Give the task to a model, or make the call yourself in the Inspector.',
  },
  call_not_delivered: {
    message: "A call went wrong on Cartwright's side. It is not the store's fault, nor the model's.",
    fix: "Follow the advice on that call in the run's timeline, then run again.",
  },
});

/** Stops that are Cartwright's own doing, and so have no `error_type`. */
export const runStop = defineNotes({
  limit_reached: {
    message: 'Cartwright stopped the run.',
    fix: 'Fix what the message names, then send a follow-up or start a new run.',
  },
  internal_error: {
    message: "The run met a bug in Cartwright. It is not the store's fault, nor the model's.",
    fix: "Send a follow-up to try again, and report it with the server's log.",
  },
});

/** Why a call that a model asked for was not sent, or was not sent again. The model is told the same. */
export const skippedCall = defineNotes({
  invalid_arguments: {
    message: "The call's arguments were not a JSON object, so it was not sent.",
    fix: 'Write the arguments as one JSON object.',
    cases: { refused: { message: 'The call could not be sent as it was written.', fix: 'Correct the arguments.' } },
  },
  unknown_tool: {
    message: 'The store lists no tool of that name, so the call was not sent.',
    fix: 'Use one of the listed tools.',
  },
  purchase_declined: {
    message: 'The person did not approve this call, so it was not sent.',
    fix: 'Do not try again. Give the person the link at which they can finish by themselves, if there is one.',
  },
  outcome_unknown: {
    message: 'The run was interrupted while this call was on its way, so the store may or may not have carried it out.',
    fix: 'Read the cart, checkout or booking to find out. The call will not be sent again.',
    cases: {
      repeat: {
        message: 'The same call was sent earlier and its outcome is unknown, so it was not sent again.',
        fix: 'Read the cart, checkout or booking to find out what happened, or tell the person.',
      },
    },
  },
});
