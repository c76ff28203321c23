import { mapLeaves } from './json.ts';
import { ExactNumber } from './numbers.ts';

// A call to a Durable Object clones its values, which would round an `ExactNumber`. So that crosses as a boxed string,
// which cloning keeps and no JSON can hold.

export function toCloneable<Value>(value: Value): Value {
  return mapLeaves(value, (leaf) => (leaf instanceof ExactNumber ? Object(String(leaf)) : leaf)) as Value;
}

export function fromCloneable<Value>(value: Value): Value {
  return mapLeaves(value, (leaf) => (leaf instanceof String ? new ExactNumber(String(leaf)) : leaf)) as Value;
}

/** A stub whose methods send their arguments through `toCloneable`. The object reads them with `fromCloneable`. */
export function exactStub<Methods>(stub: object): Methods {
  const methods = stub as Record<string | symbol, (...input: unknown[]) => unknown>;
  return new Proxy(methods, {
    // With a `then`, the stub would be taken for a promise.
    get: (_, name) => (name === 'then' ? undefined : (...input: unknown[]) => methods[name]?.(...toCloneable(input))),
  }) as Methods;
}
