/** Returns the mask for a private value, and may take note of the value. */
export type Hide = (value: string) => string;

const EMAIL = /(?<![\p{L}\p{N}_.+-])[\p{L}\p{N}_.+-]+(?:@|%40)[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;
/** `logo@2x.png` and `package@1.2.3` only look like addresses. */
const NOT_A_MAILBOX = /\.(?:png|jpe?g|webp|gif|svg|avif|\d+)$/i;
const PHONE = /(?<![\w+])\+\d{8,15}\b/g;

/** Each has the public part in its first group and the secret in its second. Ids in REST paths are percent-encoded. */
const SECRETS_IN_IDS = [
  /((?:[?&]|%3F|%26|\\u0026)(?:[\w-]{0,32}(?:key|token|secret|session|auth|signature)|cart|checkout|sig|sid)(?:=|%3D))((?:(?!%26)[\w.~%+=-])+)/gi,
  /(gid(?::|%3A)(?:\\?\/|%2F){2}[\w-]{1,32}(?:\\?\/|%2F)(?:Cart|Checkout)(?:\\?\/|%2F))([\w-]+)/gi,
  /(\/(?:cart\/c|checkouts\/cn?)\/)([\w-]{8,})/g,
];

export function hideSecretsInIds(text: string, hide: Hide): string {
  return SECRETS_IN_IDS.reduce(
    (masked, pattern) => masked.replace(pattern, (_, lead: string, secret: string) => lead + hide(secret)),
    text,
  );
}

export function hideContactDetails(text: string, hide: Hide): string {
  const mayHaveEmail = text.includes('@') || text.includes('%40');
  const masked = mayHaveEmail
    ? text.replace(EMAIL, (found) => (NOT_A_MAILBOX.test(found) ? found : hide(found)))
    : text;
  return masked.replace(PHONE, (found) => hide(found));
}

/** Words, dates and host names are found all over a session, and masking them would garble it. */
function looksOpaque(part: string): boolean {
  if (part.length < 8 || !/^[\w%.~+-]+$/.test(part)) return false;
  const isWords = part.split(/[_-]/).every((word) => /^[a-z]{0,15}$/.test(word));
  const isHost = /^[a-z\d.-]+$/.test(part) && /\.[a-z]{2,12}$/.test(part);
  return !isWords && !isHost && !/^\d{4}-\d\d-\d\d$/.test(part);
}

/** Keeps a link's origin and the words of its path, and hides whatever could be the key to it. */
export function hideLinkKeys(link: string, hide: Hide): string {
  const pathStart = link.indexOf('/', link.indexOf('//') + 2);
  if (pathStart < 0) return link;
  const rest = link.slice(pathStart).replace(/[^/?&=#]+/g, (part) => (looksOpaque(part) ? hide(part) : part));
  return link.slice(0, pathStart) + rest;
}
