import { signal } from '@preact/signals';
import type { Me } from '../../workers/contract/accounts.ts';
import { apiUrl, nameWorkspace, request } from './api.ts';

export const visitor = signal<Me | null>(null);

/** Who is using the app. Pages are only drawn once this is known, and redraw when it changes. */
export function me(): Me {
  if (!visitor.value) throw new Error('me() was read before the visitor was known.');
  return visitor.value;
}

/** Signs the local owner in, or makes a guest where there is no cookie yet. With an id, moves to that workspace. */
export async function refreshMe(workspaceId?: string): Promise<Me> {
  const found = await request<Me>('POST', apiUrl('/me/session', { workspace_id: workspaceId }));
  nameWorkspace(found.workspace.id);
  visitor.value = found;
  return found;
}
