import type { ComponentChildren, VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { LocationProvider, Route, Router, useLocation } from 'preact-iso/router';
import { GuestWorkNotice } from '../account/guest-work.tsx';
import { useLoad } from '../lib/async.ts';
import { refreshMe, visitor } from '../lib/me.ts';
import { LinkButton } from '../ui/button.tsx';
import { ConfirmHost } from '../ui/dialog.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { ToastHost } from '../ui/toast.tsx';
import { ROUTES } from './routes.ts';
import { TopBar } from './top-bar.tsx';
import './app.css';

/** Links to the Worker's own addresses are left to the browser. */
const APP_PATHS = /^(?!(https?:\/\/[^/]+)?\/(api|\.well-known)\/)/;

function NotFound(): VNode {
  return (
    <Page
      title="No such page"
      width="narrow"
      lead="The link may be mistyped, or made by another version of Cartwright."
    >
      <div>
        <LinkButton href="/">Open the Inspector</LinkButton>
      </div>
    </Page>
  );
}

function CrashGuard({ children }: { children: ComponentChildren }): VNode {
  const [error] = useErrorBoundary((thrown) => console.error(thrown));
  if (!error) return <>{children}</>;
  return (
    <Page
      title="This page hit a bug"
      width="narrow"
      lead="The fault is Cartwright's, not the store's. Your sessions are saved."
    >
      <ErrorNotice error={new Error(String(error))} onRetry={() => location.reload()} />
    </Page>
  );
}

function Pages(): VNode | null {
  const section = useLocation().path.split('/')[1];
  const anonymous = ROUTES.some((route) => route.anonymous && route.path.split('/')[1] === section);
  const { error, reload } = useLoad(async () => anonymous || visitor.peek() || refreshMe(), [anonymous]);
  if (error) {
    return (
      <Page title="Cartwright is not answering" width="narrow">
        <ErrorNotice error={error} onRetry={reload} />
      </Page>
    );
  }
  if (!visitor.value && !anonymous) return null;
  return (
    <CrashGuard key={`${section} ${visitor.value?.workspace.id}`}>
      <Router>
        {ROUTES.map(({ path, page }) => (
          <Route key={path} path={path} component={page} />
        ))}
        <Route default component={NotFound} />
      </Router>
    </CrashGuard>
  );
}

export function App(): VNode {
  return (
    <LocationProvider scope={APP_PATHS}>
      <a class="skip-link button" href="#main">
        Skip to the page
      </a>
      <TopBar />
      <main id="main" tabIndex={-1}>
        <GuestWorkNotice />
        <Pages />
      </main>
      <ConfirmHost />
      <ToastHost />
    </LocationProvider>
  );
}
