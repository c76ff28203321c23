import type { VNode } from 'preact';
import { asError } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { me } from '../lib/me.ts';
import { href, navigate } from '../lib/navigation.ts';
import { Button } from '../ui/button.tsx';
import { toast } from '../ui/toast.tsx';

async function monitorStore(domain: string): Promise<void> {
  if (me().guest) return navigate(href('/monitors', { store: domain }));
  const { allMonitors, DEFAULT_SETTINGS, startMonitoring } = await import('./start.ts');
  const known = (await allMonitors()).find((monitor) => monitor.domain === domain);
  if (known) return navigate(`/monitors/${known.id}`);
  await startMonitoring({ domain, ...DEFAULT_SETTINGS });
}

/** One click opens the store's monitor, making it first if there is none. */
export function MonitorButton({ domain }: { domain: string }): VNode {
  const { run, busy } = useAction(() => monitorStore(domain).catch((error) => toast(asError(error).message)));
  return (
    <Button small variant="quiet" icon="pulse" busy={busy} onClick={run}>
      Monitor this store
    </Button>
  );
}
