import type { SharedSession } from '../../workers/contract/sessions.ts';
import type { TimelineEvent, TimelinePage } from '../../workers/contract/timeline.ts';
import { Echoes } from '../../workers/core/session/echoes.ts';
import { findPrivateValues, maskForShare } from '../../workers/core/session/mask.ts';
import { privateValues } from './schema.ts';
import type { SessionState } from './state.ts';
import { readPage } from './timeline.ts';

const MAX_VALUE_LENGTH = 256;

const echoesByState = new WeakMap<SessionState, Echoes>();

function loadEchoes(state: SessionState): Echoes {
  const echoes = new Echoes();
  for (const { value } of state.db.select().from(privateValues).all()) echoes.add(value);
  echoesByState.set(state, echoes);
  return echoes;
}

/**
 * Every private value in the whole session, since a name given in one call can come back as prose in another. Each
 * event is searched once, and only if the session is ever read through a share.
 */
function echoesOf(state: SessionState): Echoes {
  const echoes = echoesByState.get(state) ?? loadEchoes(state);
  while (state.row.searchedSeq < state.row.eventCount) {
    const page = readPage(state.db, state.row.searchedSeq);
    for (const found of findPrivateValues(page.events)) {
      const value = found.slice(0, MAX_VALUE_LENGTH);
      echoes.add(value);
      state.db.insert(privateValues).values({ value }).onConflictDoNothing().run();
    }
    state.update({ searchedSeq: page.next ?? state.row.eventCount });
  }
  return echoes;
}

/** A model's stream splits a name or a card number across events, where no mask could find it. */
function withoutModelBodies(event: TimelineEvent): TimelineEvent {
  if (event.type !== 'run_turn') return event;
  const exchanges = event.exchanges.map(({ request, response, ...rest }) => ({
    ...rest,
    request: { ...request, body: null, truncated: true },
    response: response && { ...response, body: '', truncated: true },
  }));
  return { ...event, exchanges };
}

export function maskShared<View extends SharedSession | TimelinePage>(state: SessionState, view: View): View {
  const shown = 'events' in view ? { ...view, events: view.events.map(withoutModelBodies) } : view;
  return maskForShare(shown, echoesOf(state));
}
