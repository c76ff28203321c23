import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { limits } from '../../workers/core/limits.ts';
import { useAction } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Form, TextArea } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';

async function textOf(source: File | string): Promise<string> {
  if (typeof source === 'string') return source;
  if (source.size > limits.profileBytes)
    throw new Error(`${source.name} is over 1 MiB, the most that a profile may be.`);
  return source.text();
}

/** Takes a profile from its dialog, or from a file dropped or JSON pasted anywhere on the page. */
export function ProfileInput({ onProfile }: { onProfile: (text: string) => Promise<void> }): VNode {
  const [open, setOpen] = useState(false);
  const [text, setText] = useDraft('profile', '');
  const grade = useAction(async (source: File | string) => onProfile(await textOf(source)));

  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const take = (event: Event, source: File | string | undefined): void => {
      if (!source) return;
      event.preventDefault();
      void grade.run(source);
    };
    const onPaste = (event: ClipboardEvent): void => {
      const pasted = event.clipboardData?.getData('text').trim();
      if (pasted?.startsWith('{') && !(event.target instanceof HTMLTextAreaElement)) take(event, pasted);
    };
    addEventListener('paste', onPaste, options);
    addEventListener('dragover', (event) => event.preventDefault(), options);
    addEventListener('drop', (event) => take(event, event.dataTransfer?.files[0]), options);
    return () => listening.abort();
  }, []);

  return (
    <div class="stack tight">
      <div class="row">
        <button type="button" class="pill" onClick={() => setOpen(true)}>
          Paste a profile
        </button>
        <span class="muted">or drop the file on this page. No store is contacted.</span>
      </div>
      {!open && <ErrorNotice error={grade.error} />}
      {open && (
        <Dialog title="Grade a profile" wide onClose={() => setOpen(false)}>
          <Form onSubmit={() => grade.run(text)}>
            <TextArea label="The text of /.well-known/ucp" rows={14} required value={text} onValue={setText} />
            <ErrorNotice error={grade.error} />
            <div class="row between">
              <input
                type="file"
                aria-label="Or choose a file"
                onChange={({ currentTarget }) => currentTarget.files?.[0] && grade.run(currentTarget.files[0])}
              />
              <Button type="submit" variant="primary" busy={grade.busy}>
                Grade it
              </Button>
            </div>
          </Form>
        </Dialog>
      )}
    </div>
  );
}
