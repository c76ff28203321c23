import { LODGING } from '../capabilities.ts';
import { isHttpUrl } from '../profile/endpoints.ts';
import { isDated } from '../profile/names.ts';
import type { Profile } from '../profile/read.ts';
import { isVersion, VERSIONS, type Version } from '../versions.ts';

export interface VersionChoice {
  version: Version;
  /** `listed` comes from `supported_versions`; `nearest` and `shape` are guesses for a version that was never released. */
  how: 'declared' | 'listed' | 'nearest' | 'shape';
  /** Where the profile of a listed version is. */
  url?: string;
}

/** The versions that we could speak with a store, best first. Empty when there is none. */
export function versionChoices(profile: Profile): VersionChoice[] {
  if (isVersion(profile.version)) return [{ version: profile.version, how: 'declared' }];
  const listed = listedVersions(profile);
  if (listed.length > 0) return listed;
  if (!isDated(profile.version)) return [{ version: judgingVersion(profile), how: 'shape' }];
  // A date among the releases is a slip. One outside them is a protocol that we know nothing about.
  const declared = profile.version;
  const amongReleases = declared >= '2026-01-01' && VERSIONS.some((version) => version > declared);
  return amongReleases ? [{ version: judgingVersion(profile), how: 'nearest' }] : [];
}

/** The other versions that a profile points to and we speak, newest first. */
export function listedVersions(profile: Profile): (VersionChoice & { url: string })[] {
  return profile.supportedVersions
    .flatMap(({ version, url }) =>
      isVersion(version) && version !== profile.version && isHttpUrl(url)
        ? [{ version, how: 'listed' as const, url }]
        : [],
    )
    .sort((one, other) => other.version.localeCompare(one.version));
}

/** The version whose rules a profile is held to: its own, else the latest one before it, else the one it looks like. */
export function judgingVersion(profile: Profile): Version {
  const declared = profile.version;
  if (isVersion(declared)) return declared;
  if (profile.serviceNames.includes(LODGING)) return '2026-09-24';
  if (isDated(declared))
    return VERSIONS.findLast((version) => version < declared && version <= '2026-08-25') ?? VERSIONS[0];
  if (profile.firstShape) return '2026-01-11';
  // Entries that agree on a release say more than the shape does.
  const [agreed, ...others] = new Set(profile.capabilities.map(({ version }) => version));
  if (others.length === 0 && isVersion(agreed) && agreed !== '2026-01-11') return agreed;
  return profile.keys.some(({ member }) => member === 'signing_keys') ? '2026-04-08' : '2026-08-25';
}

/** Whether an entry at `entryVersion` is one that a client speaking `version` shares with the store. */
export function sharesVersion(entryVersion: string | undefined, version: Version, declared: string | null): boolean {
  if (!isVersion(entryVersion)) return !isVersion(declared) && entryVersion === declared;
  // The January releases intersect by name, and the lodging draft goes by two dates.
  if (version < '2026-04-08') return entryVersion < '2026-04-08';
  return version > '2026-08-25' ? entryVersion > '2026-08-25' : entryVersion === version;
}
