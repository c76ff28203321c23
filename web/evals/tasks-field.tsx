import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Draft, DraftInput } from '../../workers/contract/evals.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { TextArea } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';

interface Props {
  value: string;
  onValue: (tasks: string) => void;
  /** A text that nobody would miss. */
  example: string;
  target: DraftInput;
}

export function TasksField({ value, onValue, example, target }: Props): VNode {
  const [lastDraft, setLastDraft] = useState('');
  const [query, setQuery] = useState('');
  const draft = useAction(async () => {
    const { tasks, note } = await api.post<Draft>('/evaluations/draft', {
      ...target,
      query: query.trim() || undefined,
    });
    if (!tasks) throw new Error(`No tasks were drafted. ${note}`);
    const question = {
      title: 'Replace your tasks?',
      body: 'The draft takes the place of what you wrote.',
      action: 'Replace',
    };
    if (value.trim() && value !== example && value !== lastDraft && !(await confirm(question))) return;
    setLastDraft(tasks);
    onValue(tasks);
  });
  return (
    <div class="stack tight">
      <TextArea
        label="Tasks"
        hint="YAML. A task can expect an outcome, items, a total, a discount, an address or a stay."
        rows={12}
        required
        value={value}
        onValue={onValue}
      />
      <div class="row">
        <input
          class="eval-query"
          aria-label="What to draft tasks about"
          placeholder="About anything"
          maxLength={200}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            // It would otherwise start the evaluation.
            event.preventDefault();
            draft.run();
          }}
        />
        <Button icon="edit" busy={draft.busy} onClick={() => draft.run()}>
          Draft from the catalog
        </Button>
      </div>
      <ErrorNotice error={draft.error} />
    </div>
  );
}
