import type { VNode } from 'preact';
import { useRoute } from 'preact-iso/router';
import { AccountLinks } from '../account/account-links.tsx';
import { me } from '../lib/me.ts';
import { Page, SideNav } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { SECTIONS } from './sections.ts';

export function SettingsPage(): VNode {
  const { mode, guest, user, workspace } = me();
  const { section: id } = useRoute().params;
  const sections = SECTIONS.filter(({ hostedOnly }) => mode === 'hosted' || !hostedOnly);
  const section = sections.find((each) => each.id === id) ?? sections[0];
  const links = sections.map((each) => ({
    href: `/settings/${each.id}`,
    label: each.label,
    current: each === section,
  }));
  return (
    <Page title="Settings" lead={user ? `For ${workspace.name}, and for you as ${user.email}.` : undefined}>
      <SideNav label="Settings" links={links}>
        {section && (!guest || section.forGuests) ? (
          <section.component />
        ) : (
          <div class="card">
            <Empty title="This needs an account" action={<AccountLinks />}>
              You are a guest. Sign up, and your sessions come with you.
            </Empty>
          </div>
        )}
      </SideNav>
    </Page>
  );
}
