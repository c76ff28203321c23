import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { WebmcpReply } from '../../workers/contract/browser.ts';
import { NextSteps } from '../inspector/slots.tsx';
import type { ViewProps } from '../inspector/view.ts';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { setQuery } from '../lib/navigation.ts';
import { QualityFindings } from '../tools/quality-findings.tsx';
import { ToolBrowser } from '../tools/tool-browser.tsx';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/field.tsx';
import { ErrorNotice, FailureCard, NoteCard } from '../ui/notice.tsx';
import { BesideUcp } from './beside-ucp.tsx';
import { PageSummary } from './page-summary.tsx';
import { QueueWait } from './queue-wait.tsx';
import './webmcp.css';

/** Only a path is taken from a link, so that the headers typed for this store never go to another. */
function pageUrl({ address }: ViewProps['store'], path: string): string {
  const [site = ''] = /^(?:https?:\/\/)?[^/?#]+/i.exec(address.trim()) ?? [];
  return `${site}/${path.replace(/^\/+/, '')}`;
}

export function WebmcpView({ store, sessionId, visit, call, calls }: ViewProps): VNode {
  const named = useLocation().query.page;
  const url = named && pageUrl(store, named);
  const reloading = useRef(false);
  const reading = useLoad(() => {
    const input = { ...(url ? { url } : store.target), reload: reloading.current };
    reloading.current = false;
    return visit<WebmcpReply>('/inspect/webmcp', input, 'Reading the page');
  }, [store.address, sessionId, url]);
  const [later, setLater] = useState<{ after: WebmcpReply | undefined; page: WebmcpReply }>();
  const [calling, setCalling] = useState(false);
  const page = later && later.after === reading.data ? later.page : reading.data;

  function open(typed: string): void {
    const [, site, path = typed] = /^(https?:\/\/[^/?#]+)(.*)$/i.exec(typed) ?? [];
    const elsewhere = site && site.replace(/^.*\/\//, '') !== store.discovery?.domain;
    reloading.current = true;
    if (elsewhere) setQuery({ store: site, page: path || null }, { push: true });
    else if (path === (named ?? '')) reading.reload();
    else setQuery({ page: path || null });
  }

  // A call can change what the page shows, and its tools.
  const callAndLook: ViewProps['call'] = async (tool, args, options) => {
    setCalling(true);
    const reply = await call(tool, args, options).finally(() => setCalling(false));
    const show = (now: WebmcpReply): void => setLater({ after: reading.data, page: now });
    if (reply) api.get<WebmcpReply>(`/sessions/${sessionId}/page`).then(show, () => undefined);
    return reply;
  };

  const shown = reading.loading ? undefined : page;
  return (
    <div class="webmcp">
      <PageSummary page={shown}>
        <PageForm key={named} initial={named ?? ''} busy={reading.loading} onOpen={open} />
      </PageSummary>
      {reading.loading && <QueueWait>Opening the page in a browser…</QueueWait>}
      {calling && <QueueWait />}
      <div class="webmcp-notes stack">
        <ErrorNotice error={reading.error} onRetry={reading.reload} />
        {shown?.failure && <FailureCard failure={shown.failure} />}
        {shown?.advice.map((note) => (
          <NoteCard key={note.message} note={note} />
        ))}
        {shown?.quality && shown.quality.findings.length > 0 && <QualityFindings quality={shown.quality} />}
      </div>
      {page && <BesideUcp page={page} store={store} visit={visit} />}
      {shown?.ok && (
        <ToolBrowser
          tools={shown.tools}
          call={callAndLook}
          calls={calls.filter(({ transport }) => transport === 'webmcp')}
          afterReply={(reply) => <NextSteps store={store} sessionId={sessionId} reply={reply} />}
        />
      )}
    </div>
  );
}

function PageForm({
  initial,
  busy,
  onOpen,
}: {
  initial: string;
  busy: boolean;
  onOpen: (typed: string) => void;
}): VNode {
  const [typed, setTyped] = useState(initial);
  return (
    <Form class="row nowrap" label="The page to read" onSubmit={() => onOpen(typed.trim())}>
      <input
        class="grow mono"
        aria-label="Page"
        placeholder="The home page, or give a path or URL"
        spellcheck={false}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Button type="submit" icon="refresh" disabled={busy}>
        {typed.trim() === initial ? 'Reload' : 'Open'}
      </Button>
    </Form>
  );
}
