import type { Failure } from '../contract/common.ts';
import type { Environment } from '../core/environment.ts';
import { webmcpFailure } from '../core/failures/webmcp.ts';
import { type Address, parseAddress } from '../core/http/address.ts';
import { locate, type Reach, vetUrl } from '../core/http/guard.ts';
import { invalidField } from '../core/request-error.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { settingsOf } from '../runtime/settings.ts';
import { pagesUrlFor, readPageAddress, visitorIdOf } from '../runtime/test-stores.ts';
import { withCause } from './diagnose.ts';

/** A page to open, as plain data that can be sent to the pool. */
export interface PageTarget {
  url: string;
  /** Every address of the same store starts with this: its origin, or its folder among the test stores. */
  site: string;
  merchant: string;
  /** No particular page was named, so a session's page will do wherever it is on the site. */
  anyPage: boolean;
  testStore: boolean;
  reach: Reach;
  /** No scheme was typed for a local store, so the other one is tried if this one is not spoken. */
  schemeGuessed: boolean;
  /** The caller's own. Sent to the site's origin and nowhere else. */
  headers: Record<string, string>;
}

interface PageName {
  domain?: string | undefined;
  url?: string | undefined;
  headers?: Record<string, string> | undefined;
}

export interface Located {
  target: PageTarget;
  address: Address;
  core: Environment;
  /** Why the page may not be opened. */
  failure?: Failure | undefined;
}

/** Finds the page that a request names: a domain's home page, or a URL, which the request calls `urlField`. */
export async function locatePage(env: Bindings, caller: Caller, name: PageName, urlField = 'url'): Promise<Located> {
  const { domain, url } = name;
  if ((domain === undefined) === (url === undefined))
    throw invalidField('domain', `Give either domain or ${urlField}.`);
  const address = parseAddress(url ?? domain ?? '', url === undefined ? 'domain' : urlField);
  const core = createRequestContext(env, caller).env;
  const given = Object.entries(name.headers ?? {}).map(([header, value]) => [header.toLowerCase(), value.trim()]);
  const { authorization } = address;
  const common = {
    anyPage: url === undefined,
    headers: { ...(authorization && { authorization }), ...Object.fromEntries(given) },
  };

  const testPage = await locateTestPage(env, caller, core, address, common.anyPage);
  if (testPage) {
    const reach = { mode: core.mode, local: false };
    return { address, core, target: { ...common, ...testPage, reach, testStore: true, schemeGuessed: false } };
  }
  const local = core.mode === 'local' && (await locate(core, address.hostname)) === 'private';
  const site = `${address.origin}/`;
  const target = {
    ...common,
    url: url === undefined ? site : address.url + fragmentOf(url),
    site,
    merchant: address.host,
    testStore: false,
    reach: { mode: core.mode, local },
    schemeGuessed: local && address.schemeGuessed,
  };
  const { failure } = await vetUrl(core, new URL(target.url), target.reach);
  if (!failure) await core.admit?.(address.hostname);
  return { address, core, target, failure: failure && asPageFailure(failure) };
}

/** A test store's own domain exists only in process, so a browser reaches it on the stores' origin. */
async function locateTestPage(
  env: Bindings,
  caller: Caller,
  core: Environment,
  address: Address,
  home: boolean,
): Promise<Pick<PageTarget, 'url' | 'site' | 'merchant'> | undefined> {
  if (await core.testStores.has(address.hostname)) {
    const base = pagesUrlFor(env, visitorIdOf(env, caller), address.hostname);
    const rest = home ? '/' : address.url.slice(address.origin.length);
    return { url: base + rest, site: `${base}/`, merchant: address.hostname };
  }
  const { visitor, domain } = readPageAddress(new URL(address.url));
  if (address.origin !== settingsOf(env).CARTWRIGHT_STORES_ORIGIN || !(await core.testStores.has(domain)))
    return undefined;
  const site = `${address.origin}/${visitor}/${domain}/`;
  return { url: home ? site : address.url, site, merchant: domain };
}

/** Some pages choose their view by the fragment, which an `Address` leaves out. */
function fragmentOf(typed: string): string {
  return /#[^\s"'`>]+/.exec(typed)?.[0] ?? '';
}

function asPageFailure({ code, message }: Failure): Failure {
  if (code === 'not_public') return webmcpFailure('not_public');
  return withCause(webmcpFailure('page_load_failed'), message);
}
