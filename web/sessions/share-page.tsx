import type { VNode } from 'preact';
import { useRoute } from 'preact-iso/router';
import { MASK } from '../../workers/core/http/rewrite.ts';
import { listStores } from '../lib/format.ts';
import { useTitle } from '../lib/navigation.ts';
import { HealthPanel } from '../rail/health-panel.tsx';
import { HeldPanel } from '../rail/held-panel.tsx';
import { NegotiationPanel } from '../rail/negotiation-panel.tsx';
import { useLiveSession } from '../session/live-session.ts';
import { ExportMenu } from '../session/session-actions.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Tag } from '../ui/verdict.tsx';
import '../inspector/workbench.css';

export function SharePage(): VNode {
  const session = useLiveSession(useRoute().params.token ?? '', 'shares');
  const detail = session.detail.value;
  const discovery = session.events.value.filter((event) => event.type === 'discover').at(-1);
  const title =
    (detail?.title === MASK ? null : detail?.title) ?? listStores(detail?.merchants ?? []) ?? 'Shared session';
  useTitle(title);

  if (session.state.value === 'gone') {
    return (
      <Page
        title="This link no longer works"
        width="narrow"
        lead="Its owner revoked it, or deleted the session. Ask them for a new one."
      >
        <a href="/">Inspect a store yourself</a>
      </Page>
    );
  }
  return (
    <div class="workbench">
      <header class="workbench-bar">
        <div class="row">
          <h1>{title}</h1>
          <Tag tone="info">read-only</Tag>
          <p class="muted grow wide-only">Credentials, personal data and cart secrets are masked.</p>
          <ExportMenu session={session} />
        </div>
        <ErrorNotice error={session.error.value} />
      </header>
      <div class="stage">
        <Timeline session={session} />
      </div>
      <aside class="workbench-rail" aria-label="About the store">
        <HealthPanel discovery={discovery} />
        <HeldPanel session={session} />
        <NegotiationPanel discovery={discovery} />
      </aside>
    </div>
  );
}
