import type { ComponentType, FunctionComponent, VNode } from 'preact';
import { useLoad } from '../lib/async.ts';
import { ErrorNotice } from './notice.tsx';
import { Waiting } from './states.tsx';

/** A component whose code is fetched when it is first drawn: `lazy(async () => (await import('./x.tsx')).X)`. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): FunctionComponent<Props> {
  let View: ComponentType<Props> | undefined;
  return function Lazy(props: Props): VNode {
    const { error } = useLoad(async () => {
      View ??= await load();
    });
    if (View) return <View {...props} />;
    if (!error) return <Waiting />;
    const stale = new Error('This part of the page could not be fetched. Cartwright may have been stopped or updated.');
    return <ErrorNotice error={stale} onRetry={() => location.reload()} />;
  };
}
