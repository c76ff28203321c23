// The parts of a link or an id that may open a cart, a payment or an order for whoever has them.

/** Returns what stands in for a secret, and may take note of it. Returning the secret itself keeps it. */
export type Hide = (secret: string) => string;

const MIN_OPAQUE_LENGTH = 5;
const KEY_NAME = '[\\w-]{0,32}(?:key|token|secret|session|auth|signature)|cart|checkout|sig|sid';
const IS_KEY_NAME = new RegExp(`^(?:${KEY_NAME}|code|pin|otp)$`, 'i');

/** Each has the public part in its first group and the secret in its second. Ids in REST paths are percent-encoded. */
const SECRETS_IN_IDS = [
  new RegExp(`((?:[?&]|%3F|%26|\\\\u0026)(?:${KEY_NAME})(?:=|%3D))((?:(?!%26)[\\w.~%+=-])+)`, 'gi'),
  /(gid(?::|%3A)(?:\\?\/|%2F){2}[\w-]{1,32}(?:\\?\/|%2F)(?:Cart|Checkout)(?:\\?\/|%2F))([\w-]+)/gi,
  /(\/(?:cart\/c|checkouts\/cn?)\/)([\w-]{8,})/g,
];

/** A link in prose, HTML or JSON text, which may lack its scheme, or have its slashes and ampersands escaped. */
const LINK =
  /(?:\bhttps?:(?:\\*\/){2}|(?<![\w.@/\\-])(?:[a-z\d-]+\.){1,6}[a-z]{2,12}\/)(?:\[masked\]|[^\s"'<>\\`()[\]{}|^]|\\{1,7}(?:\/|u0026))+/gi;
const SENTENCE_END = /[.,;:!?*]{1,8}$/;
const ORIGIN = /^((?:[a-z][a-z\d+.-]*:)?(?:\\*\/){2})(?:([^/\\?#]*)@)?([^/\\?#]*)/i;
const PART = /(\\+u0026|&amp;)|([^/\\?&#;=]+=(?!=|$))?([^/\\?&#;]+)/g;

const WORD = /^(?:\p{L}\p{Ll}{0,17}|\p{L}\p{Ll}{2,12}(?:\p{Lu}\p{Ll}{2,12}){1,3}|\p{Lu}{1,4}|\p{Lo}+)$/u;
/** A size, a year or a version: `500ml`, `2026`, `v2`, `oauth2`. */
const MEASURE = /^(?:\d{0,4}[a-z]{0,3}|[a-z]{1,8}\d|[a-z]\d\d)$/;
const UNSPEAKABLE = /[b-df-hj-np-tv-xz]{6}|^[b-df-hj-np-tv-xz]{5}$/i;

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** Whether one segment of a path, or one value of a query, is anything but words, a date or a host name. */
export function isOpaque(part: string): boolean {
  if (part.length < MIN_OPAQUE_LENGTH || part.includes('[masked]')) return false;
  if (/^\d{4}-\d\d-\d\d$/.test(part)) return false;
  const pieces = decoded(part).split(/[\s._~+,:/'-]+/);
  const words = pieces.filter((piece) => WORD.test(piece) && !UNSPEAKABLE.test(piece));
  const hasLongWord = words.some((word) => word.length > 2 && /[\p{Ll}\p{Lo}]/u.test(word));
  if (words.length === pieces.length) return !hasLongWord && part.length > MIN_OPAQUE_LENGTH;
  return !pieces.every((piece) => words.includes(piece) || (MEASURE.test(piece) && (hasLongWord || pieces.length < 2)));
}

/** Keeps a link's origin, the words of its path and the names in its query. The link may be relative. */
export function hideInLink(link: string, hide: Hide): string {
  const [origin = '', scheme = '', user, host = ''] = ORIGIN.exec(link) ?? [];
  const rest = link.slice(origin.length).replace(PART, (whole, ampersand?: string, lead = '', value = '') => {
    if (ampersand || value.includes('[masked]')) return whole;
    const name = lead.slice(0, -1);
    // Base64 ends in `=`, so what looks like a name may be the secret.
    if (name.length > 15 && isOpaque(name)) return hide(whole);
    return IS_KEY_NAME.test(name) || isOpaque(value) ? lead + hide(value) : whole;
  });
  return scheme + (user ? `${hide(user)}@` : '') + host + rest;
}

/** Rewrites each web link in free text, without the punctuation that follows it. */
export function replaceLinks(text: string, rewrite: (link: string) => string): string {
  return text.replace(LINK, (found) => {
    const link = found.replace(SENTENCE_END, '');
    return rewrite(link) + found.slice(link.length);
  });
}

/** Hides the keys that are known by their place, in any text: `?key=…`, `gid://…/Cart/…`, `/cart/c/…`. */
export function hideInIds(text: string, hide: Hide): string {
  return SECRETS_IN_IDS.reduce(
    (masked, pattern) => masked.replace(pattern, (_, lead: string, secret: string) => lead + hide(secret)),
    text,
  );
}
