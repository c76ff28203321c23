import type { Exchange } from '../../../contract/common.ts';
import { parseUrl } from '../../http/address.ts';
import { isLocalhost, isPrivateHost } from '../../http/guard.ts';
import type { Fixtures, Probe, ProbeContext } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import type { Artifacts } from '../artifacts.ts';
import { whyNotTried } from '../audit-rule.ts';

const MAX_REDIRECTS = 3;
const AS_A_BROWSER = { accept: 'text/html,application/xhtml+xml,*/*;q=0.8' };
const SIGN_IN = /\/(?:log-?[io]n|sign[-_]?in|password|auth|oauth2?|authorize|authentication|sso|challenge)\b/i;

/** What came of following a link. A string says why nothing can be concluded. */
export type Visit = { exchange: Exchange | undefined; broken: string | undefined } | string;

/** This machine has several names. */
function serverOf({ hostname, port }: URL): string {
  return `${isLocalhost(hostname) || ['127.0.0.1', '[::1]'].includes(hostname) ? 'localhost' : hostname}:${port}`;
}

export function isStoresOwn(url: URL, { store }: Fixtures): boolean {
  return store.endpoints
    .flatMap((endpoint) => parseUrl(endpoint.url) ?? [])
    .some((own) => serverOf(own) === serverOf(url));
}

export function whyNotFetched(url: URL, known: Fixtures): string | false {
  if (!/^https?:$/.test(url.protocol)) return 'The link is not to a web page.';
  return known.options.local && !isStoresOwn(url, known) && "A local store's links to other hosts are not fetched.";
}

/** Takes each redirect as a step of its own, so that every address on the way is held to the same limits. */
export async function follow<Step extends string>(
  context: ProbeContext<Step>,
  step: Step,
  link: string | null | undefined,
  headers: Record<string, string> = AS_A_BROWSER,
): Promise<void> {
  let url = link ? parseUrl(link) : undefined;
  if (!url) return context.skip('The store gave no such link.', step);
  for (let redirects = 0; url && redirects <= MAX_REDIRECTS; redirects++) {
    const reason = whyNotFetched(url, context);
    if (reason) return context.skip(reason, step);
    const answer = await context.http(step, { method: 'GET', url: url.href, headers, manualRedirect: true });
    if (!answer?.ok || !isRedirect(answer.status)) return;
    url = answer.headers.location ? parseUrl(answer.headers.location, url) : undefined;
    if (url && SIGN_IN.test(url.pathname)) return context.skip('The link leads to a sign-in page.', step);
  }
}

function isRedirect(status: number): boolean {
  return status >= 300 && status < 400;
}

/** Reads what `follow` recorded. `broken` is the rest of a sentence about the link. */
export function visitOf<Step extends string>(
  audit: Artifacts,
  probe: Probe<Step>,
  step: NoInfer<Step>,
  expected: 'page' | 'picture' | 'file' = 'page',
): Visit {
  const { requests, exchanges, skipped } = audit.recording;
  const hops = requests.filter((request) => request.scenario === probe.id && request.step === step);
  const answers = hops.map(({ exchange_id }) => exchanges.find(({ id }) => id === exchange_id));
  const [failure, exchange] = [hops.at(-1)?.failure, answers.at(-1)];
  if (failure) {
    const host = /The host is (\S+)\.(?:\s|$)/.exec(failure.message)?.[1] ?? '';
    const isPrivate = failure.code === 'not_public' && isPrivateHost(parseUrl(`http://${host}`)?.hostname ?? 'a.com');
    if (isPrivate) return { exchange, broken: `leads to the private address ${clip(host, 80)}` };
    if (failure.code === 'dns_failed')
      return { exchange, broken: `leads to ${clip(host, 80)}, which does not resolve` };
    return `The link could not be followed. ${clip(failure.message)}`;
  }
  if (!exchange?.response) return whyNotTried(audit, probe, step);
  const { status, headers } = exchange.response;
  const type = headers['content-type'] ?? '';
  if (isRedirect(status)) return skipped[`${probe.id}/${step}`] ?? 'The link redirects too often to be followed.';
  if (status < 300) {
    const isWrong = expected !== 'file' && (expected === 'page' ? /^application\/json/i : /^text\/html/i).test(type);
    return { exchange, broken: isWrong ? `gives ${type.split(';')[0]}, not a ${expected}` : undefined };
  }
  if (answers.slice(0, -1).some((earlier) => earlier?.response?.headers['set-cookie']))
    return `The link answered ${status} after setting a cookie, which the audit does not keep.`;
  const isApiError = [400, 405, 422].includes(status) && /json/i.test(type);
  if ([404, 410, 500].includes(status) || isApiError) return { exchange, broken: `answers ${status}` };
  return `The link answered ${status}, which a person's browser may not get.`;
}
