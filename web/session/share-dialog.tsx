import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SharePreview } from '../../workers/contract/sessions.ts';
import { api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Checkbox } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import type { LiveSession } from './live-session.ts';
import './share-dialog.css';

export interface ShareProps {
  session: LiveSession;
  /** Added to the link, to open it on one page of the share. */
  page?: string;
}

export function ShareDialog({ session, page = '', onClose }: ShareProps & { onClose: () => void }): VNode {
  const path = `${session.path}/share`;
  const url = session.detail.value?.share_url;
  const preview = useLoad((signal) => api.get<SharePreview>(path, signal), [path]);
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map());
  const fields = preview.data?.fields ?? [];
  const show = fields.filter(({ field, shown }) => ticks.get(field) ?? shown).map(({ field }) => field);
  const changed = fields.some(({ field, shown }) => show.includes(field) !== shown);
  const act = useAction(async (revoke: boolean) => {
    await (revoke ? api.delete(path) : api.post(path, { show }));
    await session.refresh();
    if (revoke) setTicks(new Map());
    preview.reload();
  });
  return (
    <Dialog title="Share this session" onClose={onClose}>
      <p class="muted">
        Anyone with the link can read the timeline without signing in, later calls included. Credentials, card data and
        the keys in links are masked, and so is what you typed, except for products, quantities and searches.
      </p>
      {fields.length > 0 && (
        <fieldset class="share-dialog-fields">
          <legend>Masked unless you tick it, here and in later calls</legend>
          <div class="stack">
            {fields.map(({ field, values }) => (
              <Checkbox
                key={field}
                label={field === 'task' ? 'The title and tasks, in full' : field}
                hint={values.join(' · ')}
                checked={show.includes(field)}
                onValue={(ticked) => setTicks(new Map(ticks).set(field, ticked))}
              />
            ))}
          </div>
        </fieldset>
      )}
      {url && <Snippet text={url + page} label="the link" />}
      <ErrorNotice error={act.error ?? preview.error} />
      <div class="row end">
        {url && (
          <Button variant="danger" disabled={act.busy} onClick={() => act.run(true)}>
            Revoke the link
          </Button>
        )}
        {(!url || changed) && (
          <Button variant="primary" busy={act.busy} onClick={() => act.run(false)}>
            {url ? 'Update the share' : 'Make a link'}
          </Button>
        )}
      </div>
    </Dialog>
  );
}
