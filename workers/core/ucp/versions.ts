/** The released versions of the protocol, oldest first. Dates compare as strings. */
export const RELEASES = ['2026-01-11', '2026-01-23', '2026-04-08', '2026-08-25'] as const;
export const LATEST_RELEASE = RELEASES[3];

/** The lodging draft has no release date: its examples use the first of these, and its schemas the second. */
export const LODGING_DRAFTS = ['2026-09-24', '2026-10-26'] as const;

export const VERSIONS = [...RELEASES, ...LODGING_DRAFTS] as const;
export type Version = (typeof VERSIONS)[number];

export function isVersion(value: unknown): value is Version {
  return VERSIONS.includes(value as Version);
}
