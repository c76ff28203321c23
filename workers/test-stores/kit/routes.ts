export interface Place {
  area: 'profile' | 'mcp' | 'rest' | 'page';
  /** The version that this address belongs to. Each older version has its own profile and endpoints. */
  version: string;
  /** For REST, what follows the endpoint; otherwise the whole path. */
  path: string;
}

/** The current version first. */
export type Versions = readonly [string, ...string[]];

export function pathsOf(version: string, versions: Versions): Record<'profile' | 'mcp' | 'rest', string> {
  const suffix = version === versions[0] ? '' : `/${version}`;
  return { profile: `/.well-known/ucp${suffix}`, mcp: `${suffix}/mcp`, rest: `${suffix}/rest` };
}

export function locate(path: string, versions: Versions): Place {
  for (const version of versions) {
    const { profile, mcp, rest } = pathsOf(version, versions);
    if (path === profile) return { area: 'profile', version, path };
    if (path === mcp) return { area: 'mcp', version, path };
    if (`${path}/`.startsWith(`${rest}/`)) return { area: 'rest', version, path: path.slice(rest.length) };
  }
  return { area: 'page', version: versions[0], path };
}
