import type { VNode } from 'preact';
import type { Run } from '../../workers/contract/runs.ts';
import { hasEnded } from '../../workers/core/agent/progress.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { buyerContext } from '../rail/buyer-context.tsx';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';

export function FollowUp({ run }: { run: Run }): VNode {
  const [text, setText] = useDraft(`follow-up ${run.id}`, '');
  const send = useAction(async () => {
    const chosen = Object.keys(buyerContext.value).length > 0;
    await api.post(`/runs/${run.id}/messages`, { text, ...(chosen && { buyer_context: buyerContext.value }) });
    setText((now) => (now === text ? undefined : now));
  });
  const cancel = useAction(() => api.post(`/runs/${run.id}/cancel`));
  const example = run.model === 'scripted' ? 'Another thing to find, or "pay"' : 'Say what to do next';
  return (
    <Form label="Follow up" class="follow-up stack tight" onSubmit={() => send.run()}>
      <ErrorNotice error={send.error ?? cancel.error} />
      <div class="row nowrap">
        {run.connection === 'webmcp' ? (
          <p class="muted grow">A store-page run takes one task, since its browser closes when it ends.</p>
        ) : (
          <input
            class="grow"
            aria-label="Follow-up message"
            placeholder={example}
            required
            maxLength={8000}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        )}
        {!hasEnded(run) && (
          <Button icon="stop" busy={cancel.busy} onClick={() => cancel.run()}>
            Cancel run
          </Button>
        )}
        {hasEnded(run) && run.connection !== 'webmcp' && (
          <Button type="submit" variant="primary" busy={send.busy}>
            Send
          </Button>
        )}
      </div>
    </Form>
  );
}
