import { isObject, type JsonObject } from '../../json.ts';

const PRIVATE_MEMBERS = ['d', 'p', 'q', 'dp', 'dq', 'qi', 'oth', 'k'];
const PRIVATE_PEM = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----/;
const WITHHELD = '[private key withheld]';

export function privateMembers(jwk: JsonObject): string[] {
  return PRIVATE_MEMBERS.filter((member) => member in jwk);
}

/**
 * Blanks private key material wherever a freshly parsed document holds it, so that it is neither stored nor shown
 * again. The members stay, for the health check to name. Returns the paths that were blanked.
 */
export function withholdPrivateKeys(value: unknown, path: (string | number)[] = []): (string | number)[][] {
  if (typeof value !== 'object' || value === null) return [];
  const holder = value as JsonObject;
  const inKeyList = path.length === 2 && (path[0] === 'keys' || path[0] === 'signing_keys');
  const secret = isObject(value) && (inKeyList || 'kty' in value) ? privateMembers(value) : [];
  return Object.entries(holder).flatMap(([key, member]) => {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    const isPrivate = secret.includes(key) || (typeof member === 'string' && PRIVATE_PEM.test(member));
    if (!isPrivate) return withholdPrivateKeys(member, here);
    holder[key] = WITHHELD;
    return [here];
  });
}

/** The same for a file that does not parse. */
export function withholdPrivateKeysInText(text: string): string {
  const withoutPem = text.replace(new RegExp(`${PRIVATE_PEM.source}[^"]*`, 'g'), WITHHELD);
  return text.includes('"kty"')
    ? withoutPem.replace(/("(?:d[pq]?|p|qi?|k)"\s*:\s*")[^"]*/g, `$1${WITHHELD}`)
    : withoutPem;
}
