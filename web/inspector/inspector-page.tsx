import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { href, navigate, setQuery } from '../lib/navigation.ts';
import { ErrorNotice } from '../ui/notice.tsx';
import { Waiting } from '../ui/states.tsx';
import type { AddressKind } from './connect-form.tsx';
import { Welcome } from './welcome.tsx';
import { Workbench } from './workbench.tsx';

async function newSession(): Promise<string> {
  return (await api.post<{ id: string }>('/sessions')).id;
}

async function gradeProfile(manifest: string): Promise<void> {
  const session = await newSession();
  await api.post('/inspect/discover', { manifest, session_id: session });
  navigate(href('/', { session }));
}

/** For an address that names a store and no session yet. */
function StartSession(): VNode {
  const { error, reload } = useLoad(async (signal) => {
    const session = await newSession();
    if (!signal.aborted) setQuery({ session });
  });
  return (
    <div class="pad">
      {error ? <ErrorNotice error={error} onRetry={reload} /> : <Waiting>Starting a session…</Waiting>}
    </div>
  );
}

export function InspectorPage(): VNode {
  const { query } = useLocation();
  const [attempt, setAttempt] = useState(0);

  function connect(address: string, kind: AddressKind): void {
    const named = kind === 'store' ? { store: address } : { endpoint: address, transport: kind };
    const again = address === (query.store ?? query.endpoint);
    const view = again && kind === 'store' && query.store ? query : {};
    navigate(href('/', { ...view, ...named, session: query.session }));
    setAttempt(attempt + 1);
  }

  if (query.session)
    return <Workbench key={query.session} sessionId={query.session} attempt={attempt} onConnect={connect} />;
  if (query.store || query.endpoint) return <StartSession />;
  return <Welcome onConnect={connect} onProfile={gradeProfile} />;
}
