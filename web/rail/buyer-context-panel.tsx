import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { BuyerContext } from '../../workers/contract/common.ts';
import { useDraft } from '../lib/drafts.ts';
import { me } from '../lib/me.ts';
import type { LiveSession } from '../session/live-session.ts';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/field.tsx';
import { Icon } from '../ui/icon.tsx';
import { Panel } from '../ui/page.tsx';
import { Verdict } from '../ui/verdict.tsx';
import { BuyerContextFields, buyerContext, contextInForce, setBuyerContext } from './buyer-context.tsx';
import { merchantAnswer } from './merchant-answer.ts';

export function BuyerContextPanel({ session }: { session: LiveSession | null | undefined }): VNode {
  const stored = me().buyer_context;
  const [draft, setDraft] = useDraft<BuyerContext | null>('buyer context', null);
  const pill = useRef<HTMLButtonElement>(null);
  const applied = contextInForce();
  const answer = session && merchantAnswer(session.events.value, session.held.value, applied);
  const summary = Object.values(applied).join(' · ');

  function apply(context: BuyerContext): void {
    setBuyerContext(context);
    setDraft(null);
    pill.current?.focus();
  }

  const toggle = (
    <button
      ref={pill}
      type="button"
      class="pill"
      aria-expanded={draft !== null}
      onClick={() => setDraft(draft ? null : buyerContext.value)}
    >
      <Icon name="globe" />
      <span class="sr-only">Edit the buyer context: </span>
      <span class="truncate">{summary || 'Not set'}</span>
    </button>
  );
  return (
    <Panel title="Buyer context" aside={toggle}>
      {draft && (
        <Form onSubmit={() => apply(draft)}>
          <BuyerContextFields value={draft} onValue={setDraft} inherited={stored} />
          <div class="row">
            <Button small type="submit">
              Apply
            </Button>
            <Button small variant="quiet" onClick={() => apply({})}>
              Clear
            </Button>
            <span class="muted small">
              For this tab. <a href="/settings">Keep one</a>
            </span>
          </div>
        </Form>
      )}
      {answer && (
        <p class="small buyer-answer">
          <Verdict status={answer.tone} /> {answer.sentence}
        </p>
      )}
    </Panel>
  );
}
