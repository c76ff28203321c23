import type { ComponentChildren, VNode } from 'preact';
import { me } from '../lib/me.ts';
import { Page } from '../ui/page.tsx';

interface AccountPageProps {
  title: string;
  lead?: ComponentChildren;
  /** A line under the card, which leads to the neighbouring page. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of the pages about accounts, none of which has anything to offer in local mode. */
export function AccountPage({ title, lead, aside, children }: AccountPageProps): VNode {
  if (me().mode === 'local') {
    return (
      <Page
        title="No account is needed"
        width="narrow"
        lead="This Cartwright runs on your own machine, and you are its owner."
      >
        <a href="/">Open the Inspector</a>
      </Page>
    );
  }
  return (
    <Page title={title} width="narrow" lead={lead}>
      <div class="card pad stack">{children}</div>
      {aside && <p class="muted">{aside}</p>}
    </Page>
  );
}
