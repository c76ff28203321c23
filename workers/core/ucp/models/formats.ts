// These scan instead of matching one large pattern, so that their cost stays linear in a store's text.

const BAD_ESCAPE = /%(?![0-9a-f]{2})/i;
const NOT_IN_URI = /[^\w\-.~!$&'()*+,;=:@/?#%]/;
const BRACKETED_HOST = /^([a-z][a-z0-9+.-]*:\/\/(?:[^/?#@]*@)?)\[[0-9a-f:.]+\]/i;

/** An absolute URI by RFC 3986, which unlike a browser allows no spaces, braces or letters outside ASCII. */
export function isUri(text: string): boolean {
  if (!/^[a-z][a-z0-9+.-]*:[^?#]/i.test(text) || text.indexOf('#') !== text.lastIndexOf('#')) return false;
  return !BAD_ESCAPE.test(text) && !NOT_IN_URI.test(text.replace(BRACKETED_HOST, '$1host'));
}

export function isDate(text: string): boolean {
  if (!/^\d{4}-\d{2}-\d{2}$/.test(text)) return false;
  const date = new Date(`${text}T00:00:00Z`);
  return !Number.isNaN(date.getTime()) && date.toISOString().startsWith(text);
}

const TIME = /^[t ](?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d|23:59:60)(?:\.\d+)?(?:z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)$/i;

/** An RFC 3339 time, which must state its offset. */
export function isDateTime(text: string): boolean {
  return isDate(text.slice(0, 10)) && TIME.test(text.slice(10));
}
