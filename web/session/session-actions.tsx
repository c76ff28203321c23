import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { apiUrl } from '../lib/api.ts';
import { Button } from '../ui/button.tsx';
import { Menu } from '../ui/menu.tsx';
import type { LiveSession } from './live-session.ts';
import { ShareDialog, type ShareProps } from './share-dialog.tsx';

export function ExportMenu({ session }: { session: LiveSession }): VNode {
  const address = (format: string): string => apiUrl(`${session.path}/export`, { format });
  return (
    <Menu label="Export" icon="download">
      <a href={address('json')} download>
        JSON, for cartwright replay
      </a>
      <a href={address('har')} download>
        HAR, for DevTools
      </a>
      {session.path.startsWith('/sessions/') && (
        <a href={apiUrl(`${session.path}/scenario`)} download>
          Save as test, for cartwright test
        </a>
      )}
    </Menu>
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
