import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { SessionList, SessionSummary } from '../../workers/contract/sessions.ts';
import { plural } from '../../workers/core/text.ts';
import { api, apiUrl } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { listStores } from '../lib/format.ts';
import { href } from '../lib/navigation.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { Tag } from '../ui/verdict.tsx';

function nameOf(session: SessionSummary): string {
  return (
    session.title ?? listStores(session.merchants) ?? (session.event_count > 0 ? 'Pasted profile' : 'Empty session')
  );
}

function SessionRow({ session, onDelete }: { session: SessionSummary; onDelete: () => void }): VNode {
  const exported = (format: string): string => apiUrl(`/sessions/${session.id}/export`, { format });
  return (
    <tr>
      <td>
        <div class="row">
          <a href={href('/', { session: session.id })}>{nameOf(session)}</a>
          {session.title && <span class="muted">{listStores(session.merchants)}</span>}
          {session.failure_count > 0 && <Tag tone="fail">{session.failure_count} failed</Tag>}
          {session.shared && <Tag tone="info">shared</Tag>}
        </div>
      </td>
      <td class="num muted wide-only">{plural(session.event_count, 'event')}</td>
      <td class="muted">
        <Ago time={session.last_used_at} />
      </td>
      <td>
        <div class="row end nowrap">
          <span class="wide-only">
            <LinkButton small variant="quiet" icon="download" href={exported('json')} download>
              JSON
            </LinkButton>
            <LinkButton small variant="quiet" icon="download" href={exported('har')} download>
              HAR
            </LinkButton>
          </span>
          <Button small variant="quiet" icon="trash" label={`Delete ${nameOf(session)}`} onClick={onDelete} />
        </div>
      </td>
    </tr>
  );
}

export function SessionsPage(): VNode {
  const { cursor } = useLocation().query;
  const list = useLoad((signal) => api.get<SessionList>(href('/sessions', { cursor }), signal), [cursor]);
  const remove = useAction(async (session: SessionSummary) => {
    const body = `The timeline of "${nameOf(session)}" is deleted for good, and any share link stops working. The store is told nothing.`;
    if (!(await confirm({ title: 'Delete this session?', body, action: 'Delete session', danger: true }))) return;
    await api.delete(`/sessions/${session.id}`);
    list.reload();
  });
  const start = (
    <LinkButton variant="primary" icon="plus" href="/">
      New session
    </LinkButton>
  );

  return (
    <Page
      title="Sessions"
      lead="Everything sent to a store, and what it answered. A session is kept for 30 days after its last use, or for as long as it is shared."
      actions={start}
    >
      <ErrorNotice error={remove.error} />
      <Loaded load={list}>
        {({ sessions, next }) => (
          <>
            <div class="card scroll-x">
              {sessions.length === 0 ? (
                <Empty title={cursor ? 'No older sessions' : 'No sessions yet'}>
                  One starts each time you connect to a store.
                </Empty>
              ) : (
                <table>
                  <thead>
                    <tr>
                      <th>Session</th>
                      <th class="wide-only">Length</th>
                      <th>Last used</th>
                      <th>
                        <span class="sr-only">Actions</span>
                      </th>
                    </tr>
                  </thead>
                  <tbody>
                    {sessions.map((session) => (
                      <SessionRow key={session.id} session={session} onDelete={() => remove.run(session)} />
                    ))}
                  </tbody>
                </table>
              )}
            </div>
            <div class="row end">
              {cursor && <LinkButton href="/sessions">Newest</LinkButton>}
              {next && <LinkButton href={href('/sessions', { cursor: next })}>Older</LinkButton>}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
