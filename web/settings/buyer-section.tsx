import type { VNode } from 'preact';
import { readSignals } from '../../workers/contract/buyer-signals.ts';
import type { BuyerContext } from '../../workers/contract/common.ts';
import type { Settings } from '../../workers/contract/settings.ts';
import { api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { refreshMe } from '../lib/me.ts';
import { BuyerContextFields } from '../rail/buyer-context.tsx';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { toast } from '../ui/toast.tsx';

interface EditorProps {
  member: keyof Settings;
  saved: BuyerContext;
  inherited?: BuyerContext;
  onSaved: () => void;
}

function Editor({ member, saved, inherited, onSaved }: EditorProps): VNode {
  const [draft, setDraft] = useDraft(member, saved, { given: saved });
  const save = useAction(async (context: BuyerContext) => {
    await api.patch('/settings', { [member]: readSignals(context) });
    await refreshMe();
    onSaved();
    toast('Saved');
  });
  return (
    <Form onSubmit={() => save.run(draft)}>
      <BuyerContextFields value={draft} onValue={setDraft} inherited={inherited} />
      <ErrorNotice error={save.error} />
      <Button type="submit" busy={save.busy}>
        Save
      </Button>
    </Form>
  );
}

export function BuyerSection(): VNode {
  const settings = useLoad((signal) => api.get<Settings>('/settings', signal));
  return (
    <Loaded load={settings}>
      {({ buyer_context: shared, account_buyer_context: own }) => (
        <>
          <Card
            title={own ? "The workspace's buyer context" : 'Buyer context'}
            lead="Where the buyer is, so that a store can answer with local prices and stock. It goes with catalog searches, and with any tool that asks for a context."
          >
            <Editor member="buyer_context" saved={shared} onSaved={settings.reload} />
          </Card>
          {own && (
            <Card
              title="Your own buyer context"
              lead="It follows you into every workspace, and wins over the workspace's, signal by signal."
            >
              <Editor member="account_buyer_context" saved={own} inherited={shared} onSaved={settings.reload} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
