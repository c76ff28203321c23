/** A server that varies by `Origin` may well allow browsers; it just had no origin to answer. */
export function blocksBrowsers(headers: Record<string, string>): boolean {
  return !headers['access-control-allow-origin'] && !/\borigin\b/i.test(headers.vary ?? '');
}
