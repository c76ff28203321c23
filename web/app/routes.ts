import type { FunctionComponent } from 'preact';
import { InspectorPage } from '../inspector/inspector-page.tsx';
import { lazy } from '../ui/lazy.tsx';

interface PageRoute {
  /** A preact-iso pattern. The page reads its parameters with `useRoute()`. */
  path: string;
  page: FunctionComponent;
  /** The page's name in the top bar, which links to the first segment of `path`. */
  nav?: string;
  /** The top bar's link brings along the store of the page being left, as `?store=`. */
  takesStore?: boolean;
  /** Needs no visitor, so reading it makes no guest and sets no cookie. It must not call `me()`. */
  anonymous?: boolean;
}

const SignInPage = lazy(async () => (await import('../account/sign-in-page.tsx')).SignInPage);

/** In the order of the top bar. Every page but the first is `lazy`, to keep the first load small. */
export const ROUTES: readonly PageRoute[] = [
  { path: '/', nav: 'Inspector', page: InspectorPage },
  {
    path: '/audit',
    nav: 'Audit',
    takesStore: true,
    page: lazy(async () => (await import('../audit/audit-page.tsx')).AuditPage),
  },
  { path: '/audit/:id', page: lazy(async () => (await import('../audit/report-page.tsx')).ReportPage) },
  {
    path: '/tests',
    nav: 'Tests',
    takesStore: true,
    page: lazy(async () => (await import('../tests/tests-page.tsx')).TestsPage),
  },
  {
    path: '/agent',
    nav: 'Agent',
    takesStore: true,
    page: lazy(async () => (await import('../agent/agent-page.tsx')).AgentPage),
  },
  { path: '/agent/runs/:id', page: lazy(async () => (await import('../agent/run-page.tsx')).RunPage) },
  { path: '/agent/compare', page: lazy(async () => (await import('../evals/evaluations-page.tsx')).EvaluationsPage) },
  { path: '/agent/compare/:id', page: lazy(async () => (await import('../agent/compare-page.tsx')).ComparePage) },
  { path: '/share/:token/runs/:id', page: lazy(async () => (await import('../agent/run-page.tsx')).SharedRunPage) },
  {
    path: '/monitors',
    nav: 'Monitors',
    page: lazy(async () => (await import('../monitors/monitors-page.tsx')).MonitorsPage),
  },
  { path: '/monitors/:id', page: lazy(async () => (await import('../monitors/monitor-page.tsx')).MonitorPage) },
  {
    path: '/monitors/:id/reports/:report',
    page: lazy(async () => (await import('../monitors/report-page.tsx')).CheckReportPage),
  },
  {
    path: '/status/:token',
    anonymous: true,
    page: lazy(async () => (await import('../monitors/status-page.tsx')).StatusPage),
  },
  {
    path: '/sessions',
    nav: 'Sessions',
    page: lazy(async () => (await import('../sessions/sessions-page.tsx')).SessionsPage),
  },
  {
    path: '/share/:token',
    anonymous: true,
    page: lazy(async () => (await import('../sessions/share-page.tsx')).SharePage),
  },
  {
    path: '/reference/:group?',
    nav: 'API',
    page: lazy(async () => (await import('../reference/reference-page.tsx')).ReferencePage),
  },
  {
    path: '/settings/:section?',
    nav: 'Settings',
    page: lazy(async () => (await import('../settings/settings-page.tsx')).SettingsPage),
  },
  { path: '/connect/callback', page: lazy(async () => (await import('../connect/callback-page.tsx')).CallbackPage) },
  { path: '/sign-in', page: SignInPage },
  { path: '/sign-up', page: SignInPage },
  { path: '/reset-password', page: lazy(async () => (await import('../account/reset-page.tsx')).ResetPage) },
  { path: '/invite/:code', page: lazy(async () => (await import('../account/invitation-page.tsx')).InvitationPage) },
];
