import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { API_ROOT, api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Menu } from '../ui/menu.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import type { LiveSession } from './live-session.ts';

export function ExportMenu({ session }: { session: LiveSession }): VNode {
  const address = `${API_ROOT}${session.path}/export?format=`;
  return (
    <Menu label="Export" icon="download">
      <a href={`${address}json`} download>
        JSON, for cartwright replay
      </a>
      <a href={`${address}har`} download>
        HAR, for DevTools
      </a>
    </Menu>
  );
}

interface ShareProps {
  session: LiveSession;
  /** Added to the link, to open it on one page of the share. */
  page?: string;
}

function ShareDialog({ session, page = '', onClose }: ShareProps & { onClose: () => void }): VNode {
  const url = session.detail.value?.share_url;
  const toggle = useAction(async () => {
    await (url ? api.delete(`${session.path}/share`) : api.post(`${session.path}/share`));
    await session.refresh();
  });
  return (
    <Dialog title="Share this session" onClose={onClose}>
      <p class="muted">
        Anyone with the link can read the timeline without signing in, later calls included. Credentials, personal data
        and cart secrets are masked.
      </p>
      {url && <Snippet text={url + page} label="the link" />}
      <ErrorNotice error={toggle.error} />
      <div class="row end">
        <Button variant={url ? 'danger' : 'primary'} busy={toggle.busy} onClick={() => toggle.run()}>
          {url ? 'Revoke the link' : 'Make a link'}
        </Button>
      </div>
    </Dialog>
  );
}

export function ShareButton({ session, page }: ShareProps): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="quiet" icon="link" onClick={() => setOpen(true)}>
        {session.detail.value?.share_url ? 'Shared' : 'Share'}
      </Button>
      {open && <ShareDialog session={session} page={page} onClose={() => setOpen(false)} />}
    </>
  );
}
