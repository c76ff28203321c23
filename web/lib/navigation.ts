import { useEffect } from 'preact/hooks';

type Query = Record<string, string | number | null | undefined>;

/** `path` with a query string. Empty values are left out. */
export function href(path: string, query: Query): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null && value !== '') params.set(name, String(value));
  }
  return params.size > 0 ? `${path}?${params}` : path;
}

export function navigate(url: string, options: { replace?: boolean } = {}): void {
  if (url === location.pathname + location.search) return;
  history[options.replace ? 'replaceState' : 'pushState'](null, '', url);
  // The router follows the address bar on this event.
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Changes some of the address's parameters; null removes one. With `push`, Back undoes the change. */
export function setQuery(changes: Query, options: { push?: boolean } = {}): void {
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
  navigate(href(location.pathname, query), { replace: !options.push });
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Cartwright`;
  }, [title]);
}
