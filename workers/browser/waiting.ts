export const TOO_LATE = Symbol('too late');

/** A page can hang any command sent to it, so nothing is awaited without a limit. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | typeof TOO_LATE> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(TOO_LATE), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** For commands that only a broken browser leaves unanswered. */
export async function promptly<T>(work: Promise<T>, ms = 20_000): Promise<T> {
  const result = await within(ms, work);
  if (result === TOO_LATE) throw new Error('The browser stopped answering.');
  return result;
}

export function ignore(): undefined {
  return undefined;
}
