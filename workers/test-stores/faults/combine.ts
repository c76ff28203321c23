import type { Hooks } from '../kit/merchant.ts';

type Wrapper<Input, Output, Rest extends unknown[]> = (
  input: Input,
  next: (input?: Input) => Output,
  ...rest: Rest
) => Output;

function nested<Input, Output, Rest extends unknown[]>(
  outer: Wrapper<Input, Output, Rest> | undefined,
  inner: Wrapper<Input, Output, Rest> | undefined,
): Wrapper<Input, Output, Rest> | undefined {
  if (!outer || !inner) return outer ?? inner;
  return (input, next, ...rest) =>
    outer(input, (passed = input) => inner(passed, (last = passed) => next(last), ...rest), ...rest);
}

/** The hooks of a store with both faults. The first sees a request first, and changes a document first. */
export function combine(first: Hooks, second: Hooks): Hooks {
  return {
    inProcessOnly: first.inProcessOnly || second.inProcessOnly,
    http: nested(first.http, second.http),
    call: nested(first.call, second.call),
    async profile(profile, visit): Promise<void> {
      for (const fault of [first, second]) await fault.profile?.(profile, visit);
    },
    tools: (tools) => [first, second].reduce((listed, fault) => fault.tools?.(listed) ?? listed, tools),
    reply(payload, call): void {
      for (const fault of [first, second]) fault.reply?.(payload, call);
    },
    toolResult(result, call): void {
      for (const fault of [first, second]) fault.toolResult?.(result, call);
    },
  };
}
