/** A store as the person named it. A pasted profile has neither member. */
export interface Target {
  domain?: string;
  endpoint?: string;
}

export function addressOf(target: Target): string {
  return target.domain ?? target.endpoint ?? '';
}

export function sameTarget(a: Target, b: Target): boolean {
  return addressOf(a) === addressOf(b);
}

/** A profile's own address is a store's. Only a path that ends in `mcp` is taken for an endpoint. */
export function looksLikeEndpoint(address: string): boolean {
  const [path = ''] = address
    .trim()
    .replace(/^https?:\/\//i, '')
    .split(/[?#]/);
  return /\/mcp\/?$/i.test(path);
}
