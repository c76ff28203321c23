import type { SessionDetail, SharedSession } from '../contract/sessions.ts';
import { RETENTION_MS } from '../core/limits.ts';
import { openDatabase } from '../db/database.ts';
import { deleteSession, insertSession, type SessionListing, summariseSession, updateSession } from '../db/sessions.ts';
import { settingsOf } from '../runtime/settings.ts';
import { listFallbacks } from './fallbacks.ts';
import { listHolds } from './holds.ts';
import { merchantsOf } from './merchants.ts';
import type { SessionState } from './state.ts';

function listingOf(state: SessionState): SessionListing {
  const { row } = state;
  const { id, workspaceId, title, merchant, eventCount, failureCount, shareToken } = row;
  const times = {
    createdAt: new Date(row.createdAt).toISOString(),
    lastUsedAt: new Date(row.lastUsedAt).toISOString(),
  };
  return {
    id,
    workspaceId,
    title,
    merchant,
    merchants: merchantsOf(state),
    eventCount,
    failureCount,
    shareToken,
    ...times,
  };
}

export function shareUrl(state: SessionState, token: string): string {
  return `${settingsOf(state.env).CARTWRIGHT_ORIGIN}/share/${token}`;
}

export function describeForShare(state: SessionState): SharedSession {
  const { id: _id, shared: _shared, ...summary } = summariseSession(listingOf(state));
  return { ...summary, holds: listHolds(state), fallbacks: listFallbacks(state), error_type: state.row.errorType };
}

export function describeSession(state: SessionState): SessionDetail {
  const { id, shareToken } = state.row;
  const share = { shared: shareToken !== null, share_url: shareToken && shareUrl(state, shareToken) };
  return { id, ...describeForShare(state), ...share };
}

export async function begin(state: SessionState): Promise<void> {
  state.deadlines.set('retention', '', state.row.lastUsedAt + RETENTION_MS);
  await insertSession(openDatabase(state.env.DB), listingOf(state));
}

/** Copies the session's summary to D1. A session whose workspace has been deleted finds no row there, and follows it. */
export async function updateListing(state: SessionState): Promise<void> {
  const listed = await updateSession(openDatabase(state.env.DB), listingOf(state));
  if (!listed && !state.deleted) await state.destroy();
}

/** The row goes first: should the object then stop, its retention deadline finishes the work. */
export async function end(state: SessionState): Promise<void> {
  await deleteSession(openDatabase(state.env.DB), state.row.id);
  await state.destroy();
}

export async function applyRetention(state: SessionState): Promise<void> {
  const { shareToken, lastUsedAt } = state.row;
  const keptUntil = (shareToken ? Date.now() : lastUsedAt) + RETENTION_MS;
  if (keptUntil <= Date.now()) return end(state);
  state.deadlines.set('retention', '', keptUntil);
  await updateListing(state);
}
