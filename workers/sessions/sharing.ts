import type { SharePreview } from '../contract/sessions.ts';
import { fromJson, toJson } from '../core/json-text.ts';
import { type Finding, findInShared, ShareMask } from '../core/session/mask.ts';
import { randomSecret } from '../runtime/ids.ts';
import type { SessionView } from '../runtime/sessions.ts';
import { describeForShare, shareUrl, updateListing } from './lifecycle.ts';
import { privateValues } from './schema.ts';
import type { SessionState } from './state.ts';
import { readPage } from './timeline.ts';

/** Raise it when `findInShared` changes, and each session is searched anew. */
const SEARCH_VERSION = 2;
const VERSION_KEY = 'share_search_version';
const SHOWN_KEY = 'share_shown';
const PREVIEW_VALUES = 20;

const masks = new WeakMap<SessionState, { eventCount: number; mask: ShareMask }>();

function keep(state: SessionState, findings: Finding[]): void {
  for (const value of new Set(findings.map((finding) => toJson(finding.filter((part) => part !== undefined)))))
    state.db.insert(privateValues).values({ value }).onConflictDoNothing().run();
}

/**
 * The findings of the whole session, since a name given in one call can come back as prose in another. Each event is
 * searched once, and only if the session is ever shared.
 */
function findingsOf(state: SessionState): Finding[] {
  const { kv } = state.ctx.storage;
  if (kv.get(VERSION_KEY) !== SEARCH_VERSION) {
    state.db.delete(privateValues).run();
    state.update({ searchedSeq: 0 });
    keep(state, findInShared(describeForShare(state)));
    kv.put(VERSION_KEY, SEARCH_VERSION);
  }
  while (state.row.searchedSeq < state.row.eventCount) {
    const page = readPage(state.db, state.row.searchedSeq);
    keep(state, page.events.flatMap(findInShared));
    state.update({ searchedSeq: page.next ?? state.row.eventCount });
  }
  const rows = state.db.select().from(privateValues).orderBy(privateValues.value).all();
  return rows.map(({ value }) => fromJson(value));
}

function shownFields(state: SessionState): string[] {
  return state.ctx.storage.kv.get<string[]>(SHOWN_KEY) ?? [];
}

function chooseShown(state: SessionState, fields: string[]): void {
  state.ctx.storage.kv.put(SHOWN_KEY, fields);
  masks.delete(state);
}

export function previewShare(state: SessionState): SharePreview {
  const shown = shownFields(state);
  const typed = new Map<string, string[]>(shown.map((field) => [field, []]));
  for (const [, value, field] of findingsOf(state)) {
    if (field !== undefined) typed.set(field, [...(typed.get(field) ?? []), value].slice(0, PREVIEW_VALUES));
  }
  const fields = [...typed].map(([field, values]) => ({ field, values, shown: shown.includes(field) }));
  const { shareToken } = state.row;
  return {
    url: shareToken && shareUrl(state, shareToken),
    fields: fields.sort((a, b) => (a.field < b.field ? -1 : 1)),
  };
}

export async function share(state: SessionState, show?: string[]): Promise<string> {
  const shareToken = state.row.shareToken ?? randomSecret();
  if (show) chooseShown(state, show);
  state.update({ shareToken });
  await updateListing(state);
  return shareUrl(state, shareToken);
}

export function unshare(state: SessionState): Promise<void> {
  chooseShown(state, []);
  state.update({ shareToken: null, lastUsedAt: Date.now() });
  return updateListing(state);
}

export function maskedView(state: SessionState): SessionView {
  const { eventCount } = state.row;
  const known = masks.get(state);
  const mask = known?.eventCount === eventCount ? known.mask : new ShareMask(findingsOf(state), shownFields(state));
  masks.set(state, { eventCount, mask });
  return {
    overview: () => mask.apply(describeForShare(state)),
    timeline(after, limit) {
      const { events, next } = readPage(state.db, after, limit);
      return { events: events.map((event) => mask.apply(event)), next };
    },
  };
}
