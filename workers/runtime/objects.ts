import { type Settled, settle, unsettle } from '../core/request-error.ts';
import { fromCloneable, toCloneable } from '../core/rpc.ts';

/** A call to a Durable Object. `asker` comes with every call, so that the object checks access in one place. */
export interface Invocation<Asker> {
  asker: Asker;
  method: string;
  input: unknown[];
}

export type Remote<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...input: infer Input) => infer Output
    ? (...input: Input) => Promise<Awaited<Output>>
    : never;
};

/** Calls an object's methods as if they were here: a refusal is thrown, and a long number keeps its digits. */
export function remote<Methods>(stub: object, asker?: unknown): Remote<Methods> {
  const object = stub as { invoke(call: Invocation<unknown>): Promise<Settled<unknown>> };
  const send = async (method: string, input: unknown[]): Promise<unknown> =>
    unsettle(await object.invoke({ asker, method, input: toCloneable(input) }));
  return new Proxy({} as Remote<Methods>, {
    // With a `then`, it would be taken for a promise.
    get: (_, method: string) => (method === 'then' ? undefined : (...input: unknown[]) => send(method, input)),
  });
}

/** The object's side of `remote`. `methodsFor` refuses an asker who has no access. */
export function serve<Asker>(
  { asker, method, input }: Invocation<Asker>,
  methodsFor: (asker: Asker) => object,
): Promise<Settled<unknown>> {
  return settle(() => {
    const methods = methodsFor(asker);
    return Reflect.apply(Reflect.get(methods, method), methods, fromCloneable(input));
  });
}
