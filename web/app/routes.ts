import type { FunctionComponent } from 'preact';
import { InspectorPage } from '../inspector/inspector-page.tsx';
import { lazy } from '../ui/lazy.tsx';

interface PageRoute {
  /** A preact-iso pattern. The page reads its parameters with `useRoute()`. */
  path: string;
  page: FunctionComponent;
  /** The page's name in the top bar, which links to the first segment of `path`. */
  nav?: string;
}

/** In the order of the top bar. Every page but the first is `lazy`, to keep the first load small. */
export const ROUTES: readonly PageRoute[] = [
  { path: '/', nav: 'Inspector', page: InspectorPage },
  {
    path: '/sessions',
    nav: 'Sessions',
    page: lazy(async () => (await import('../sessions/sessions-page.tsx')).SessionsPage),
  },
  { path: '/share/:token', page: lazy(async () => (await import('../sessions/share-page.tsx')).SharePage) },
];
