import type { Version } from '../versions.ts';

const FIRST_LABEL = /^[a-z][a-z0-9]*$/;
const LATER_LABEL = /^[a-z][a-z0-9_]*$/;
// From 2026-08-25 a label may hold hyphens, as domains do, and any but the first may start with a digit.
const FIRST_DOMAIN_LABEL = /^[a-z][a-z0-9-]*$/;
const LATER_DOMAIN_LABEL = /^[a-z0-9][a-z0-9_-]*$/;

export function isReverseDomain(name: string, version: Version): boolean {
  const [first, later] = version < '2026-08-25' ? [FIRST_LABEL, LATER_LABEL] : [FIRST_DOMAIN_LABEL, LATER_DOMAIN_LABEL];
  const labels = name.split('.');
  return labels.length > 1 && labels.every((label, at) => (at ? later : first).test(label) && !label.endsWith('-'));
}

export function isDated(value: unknown): value is string {
  return typeof value === 'string' && /^\d{4}-\d{2}-\d{2}$/.test(value);
}

/** The domain that owns a name: `example.com` for `com.example.pay`. */
export function ownerOf(name: string): string {
  return name.split('.', 2).reverse().join('.');
}

export interface AuthorityViolation {
  field: 'spec' | 'schema';
  url: string;
  /** False for a subdomain of the owner, which the older wording neither clearly allows nor forbids. */
  certain: boolean;
}

/** Finds a URL that the owner of an entry's name does not serve. From 2026-08-25 only `schema` is bound. */
export function authorityViolation(
  entry: { name: string; spec?: string; schema?: string },
  version: Version,
): AuthorityViolation | undefined {
  const strict = version >= '2026-08-25';
  const violations = (strict ? (['schema'] as const) : (['schema', 'spec'] as const)).flatMap((field) => {
    const url = entry[field];
    if (url === undefined) return [];
    const host = authorityHost(url);
    if (host && `${entry.name}.`.startsWith(`${host.split('.').reverse().join('.')}.`)) return [];
    return [{ field, url, certain: strict || !host?.endsWith(`.${ownerOf(entry.name)}`) }];
  });
  return violations.find((violation) => violation.certain) ?? violations[0];
}

function authorityHost(text: string): string | undefined {
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  const host = url.hostname.replace(/\.$/, '');
  const isDomain = host.includes('.') && !/^[\d.]+$/.test(host);
  return url.protocol === 'https:' && !url.username && !url.password && isDomain ? host : undefined;
}
