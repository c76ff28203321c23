import { signal } from '@preact/signals';
import type { Me } from '../../workers/contract/accounts.ts';
import { apiUrl, nameWorkspace, refusedAsStranger, request } from './api.ts';
import { forgetDrafts } from './drafts.ts';
import { forgetTab, recall, remember } from './storage.ts';

export const visitor = signal<Me | null>(null);

/** Each window says here who it has found itself to be. */
const windows = new BroadcastChannel('cartwright.person');

/** Who is using the app. Pages are only drawn once this is known, and redraw when it changes. */
export function me(): Me {
  if (!visitor.value) throw new Error('me() was read before the visitor was known.');
  return visitor.value;
}

/** Signs the local owner in, or makes a guest where there is no cookie yet. With an id, moves to that workspace. */
export async function refreshMe(workspaceId?: string): Promise<Me> {
  const found = await request<Me>('POST', apiUrl('/me/session', { workspace_id: workspaceId }));
  const person = found.user?.id ?? null;
  const before = recall('person', 'tab');
  // Typed headers, drafts and all else that this tab holds must not pass to the next person.
  if (before !== null && before !== person) {
    forgetTab();
    forgetDrafts();
  }
  remember('person', person, 'tab');
  nameWorkspace(found.workspace.id);
  visitor.value = found;
  windows.postMessage(person);
  return found;
}

/** Keeps this window right about who is signed in, whatever other windows and the server do. Returns the way to stop. */
export function followSignIn(onMoved: (from: Me, to: Me) => void): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let isAsking = false;
  const askAgain = (): void => {
    const before = visitor.peek();
    if (!before || isAsking) return;
    isAsking = true;
    refreshMe()
      .then((now) => now.workspace.id !== before.workspace.id && onMoved(before, now))
      // The next refusal, or the next return to the window, asks again.
      .catch(() => {})
      .finally(() => {
        isAsking = false;
      });
  };
  const onReturn = (): unknown => !document.hidden && visitor.peek()?.user && askAgain();
  windows.addEventListener('message', ({ data }) => data !== (visitor.peek()?.user?.id ?? null) && askAgain(), options);
  refusedAsStranger.addEventListener('refused', askAgain, options);
  document.addEventListener('visibilitychange', onReturn, options);
  return () => listening.abort();
}
