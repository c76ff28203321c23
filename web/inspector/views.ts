import type { FunctionComponent } from 'preact';
import { lazy } from '../ui/lazy.tsx';
import { A2aView, ToolsView } from './built-in-views.tsx';
import type { ConnectedStore, Transport, ViewProps } from './view.ts';

export interface View {
  /** Its name in the address. */
  id: string;
  label: string;
  transports: readonly Transport[];
  /** The transports that open on this view. Otherwise it is the first one offered. */
  opens?: readonly Transport[];
  offered?: (store: ConnectedStore) => boolean;
  /** Drawn edge to edge, in a column as high as the stage. Otherwise it is padded, and scrolls. */
  flush?: boolean;
  component: FunctionComponent<ViewProps>;
}

function runs({ discovery }: ConnectedStore, capability: RegExp): boolean {
  return discovery?.capabilities.some(({ name, status }) => status === 'active' && capability.test(name)) ?? false;
}

/** What the stage can show for a transport. Any view but these first ones is `lazy`. */
export const VIEWS: readonly View[] = [
  { id: 'tools', label: 'Tools', transports: ['mcp', 'rest'], flush: true, component: ToolsView },
  {
    id: 'lodging',
    label: 'Book a stay',
    transports: ['mcp', 'rest'],
    opens: ['rest'],
    offered: (store) => runs(store, /^dev\.ucp\.lodging\.booking$/),
    component: lazy(async () => (await import('../lodging/lodging-view.tsx')).LodgingView),
  },
  {
    id: 'shop',
    label: 'Shop',
    transports: ['mcp', 'rest'],
    opens: ['rest'],
    offered: (store) => runs(store, /^dev\.ucp\.shopping\.(checkout|cart|catalog\.search)$/),
    component: lazy(async () => (await import('../shop/shop-view.tsx')).ShopView),
  },
  { id: 'a2a', label: 'Address', transports: ['a2a'], component: A2aView },
  {
    id: 'page',
    label: 'Page tools',
    transports: ['webmcp'],
    flush: true,
    component: lazy(async () => (await import('../webmcp/webmcp-view.tsx')).WebmcpView),
  },
];
