import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { Connection, ModelKey } from '../../workers/contract/runs.ts';
import { readRate } from '../../workers/core/evals/words.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { AccountLinks } from '../account/account-links.tsx';
import { lastContender, rememberContender, toRequest, withProvider } from '../agent/contender.ts';
import { ContenderFields } from '../agent/contender-fields.tsx';
import { CONNECTIONS } from '../agent/labels.ts';
import { readLimit } from '../agent/limits.ts';
import { headersTyped, parseHeaders } from '../inspector/headers.ts';
import { ApiError, api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { navigate } from '../lib/navigation.ts';
import { usePermission } from '../lib/permission.ts';
import { Button } from '../ui/button.tsx';
import { Checkbox, Form, TextField } from '../ui/field.tsx';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { StorePicker } from '../ui/store-picker.tsx';
import { TasksField } from './tasks-field.tsx';
import '../agent/agent.css';
import './evals.css';

const MOST_MODELS = 8;
const EXAMPLE = `tasks:
  - task: Take one small glass vase to checkout
    expect:
      outcome: checkout_reached
      items: [{ id: glass-vase-small, quantity: 1 }]
      max_total: 3000
`;

const FIGURES = {
  trials: { label: 'Trials of each task', placeholder: '3', read: (text: string) => readLimit(text, 1000) },
  min_pass_rate: { label: 'Minimum pass rate', placeholder: 'Such as 80%', read: readMinimum },
  token_budget: { label: 'Token budget', placeholder: '5,000,000', read: (text: string) => readLimit(text, 1e12) },
  max_turns: { label: 'Most turns in a trial', placeholder: '24', read: (text: string) => readLimit(text, 100) },
  max_tokens: {
    label: 'Most tokens in a trial',
    placeholder: '250,000',
    read: (text: string) => readLimit(text, 1e12),
  },
};
type Figure = keyof typeof FIGURES;

function readMinimum(text: string): { value?: number; error?: string } {
  const value = readRate(text);
  return value !== undefined || !text.trim()
    ? { value }
    : { error: 'Give a percentage such as 80%, or a share such as 0.8.' };
}

function fileOf(task: string): string {
  return `tasks:\n  - task: ${toJson(task)}\n    expect: { outcome: checkout_reached }\n`;
}

export function EvaluationForm(): VNode {
  const { query } = useLocation();
  const [store, setStore] = useDraft('evaluation store', 'flower-shop.local', { given: query.store });
  const [tasks, setTasks] = useDraft('evaluation tasks', EXAMPLE, {
    given: query.task ? fileOf(query.task) : undefined,
  });
  const [models, setModels] = useDraft('evaluation models', [lastContender()], { secret: true });
  const [connections, setConnections] = useDraft<Connection[]>('evaluation connections', ['auto']);
  const [figures, setFigures] = useDraft<Partial<Record<Figure, string>>>('evaluation figures', {});
  const [sandbox, setSandbox] = usePermission(store, false);
  const [allowTools, setAllowTools] = usePermission(store, '');
  const keys = useLoad((signal) => api.get<{ keys: ModelKey[] }>('/model-keys', signal)).data?.keys ?? [];
  const target = { domain: store.trim(), headers: parseHeaders(headersTyped(store.trim())).headers, sandbox };

  const start = useAction(async () => {
    const numbers = Object.entries(FIGURES).map(([name, { label, read }]) => {
      const { value, error } = read(figures[name as Figure] ?? '');
      if (error) throw new Error(`${label}: ${error}`);
      return [name, value];
    });
    if (connections.length === 0) throw new Error('Choose at least one connection.');
    const path = query.resume ? `/evaluations/${encodeURIComponent(query.resume)}/resume` : '/evaluations';
    const { id } = await api.post<{ id: string }>(path, {
      ...target,
      ...Object.fromEntries(numbers),
      tasks,
      models: models.map((model) => toRequest(model).model),
      connections,
      allow_tools: allowTools.split(/[\s,]+/).filter(Boolean),
    });
    for (const model of models.toReversed()) rememberContender(model);
    navigate(`/agent/compare/${id}`);
  });

  function figureField(name: Figure): VNode {
    const { label, placeholder, read } = FIGURES[name];
    const value = figures[name] ?? '';
    const onValue = (text: string): void => setFigures({ ...figures, [name]: text });
    return (
      <TextField key={name} {...{ label, placeholder, value, onValue }} error={start.error && read(value).error} />
    );
  }

  return (
    <Form label="New evaluation" class="card pad stack" onSubmit={() => start.run()}>
      {query.resume && (
        <Notice>
          <p>
            This continues <a href={`/agent/compare/${encodeURIComponent(query.resume)}`}>an evaluation</a>, and keeps
            its trials that count. Give the same tasks, models and connections. You may raise the trials and the budget.
          </p>
        </Notice>
      )}
      <StorePicker value={store} onValue={setStore} />
      <TasksField value={tasks} onValue={setTasks} example={EXAMPLE} target={target} />
      {models.map((model, index) => (
        <ContenderFields
          key={index}
          modelOnly
          value={model}
          keys={keys}
          number={index + 1}
          onValue={(changed) => setModels(models.with(index, changed))}
          onRemove={models.length > 1 ? () => setModels(models.toSpliced(index, 1)) : undefined}
        />
      ))}
      <fieldset class="eval-connections">
        <legend>Connections</legend>
        {(Object.keys(CONNECTIONS) as Connection[]).map((connection) => (
          <Checkbox
            key={connection}
            label={CONNECTIONS[connection]}
            checked={connections.includes(connection)}
            onValue={(isOn) =>
              setConnections(isOn ? [...connections, connection] : connections.filter((each) => each !== connection))
            }
          />
        ))}
      </fieldset>
      <div class="columns">{(['trials', 'min_pass_rate', 'token_budget'] as const).map(figureField)}</div>
      <Fold summary={<span class="muted">Limits and orders{sandbox && <strong> · orders allowed</strong>}</span>}>
        <Checkbox
          label="This store is a sandbox"
          hint="Trials may then place orders, each with a test payment. The test stores always allow them."
          checked={sandbox}
          onValue={setSandbox}
        />
        <TextField
          label="Tools to allow"
          hint="Those whose effect Cartwright cannot know. This never covers an order."
          placeholder="add_to_cart, start_checkout"
          value={allowTools}
          onValue={setAllowTools}
        />
        <div class="columns">{(['max_turns', 'max_tokens'] as const).map(figureField)}</div>
      </Fold>
      <ErrorNotice error={start.error} />
      <div class="row">
        <Button type="submit" variant="primary" icon="play" busy={start.busy}>
          {query.resume ? 'Continue' : 'Evaluate'}
        </Button>
        {models.length < MOST_MODELS && (
          <Button
            variant="quiet"
            icon="plus"
            onClick={() => setModels([...models, withProvider(lastContender(), 'openai')])}
          >
            Add a model
          </Button>
        )}
        {start.error instanceof ApiError && start.error.code === 'sign_in_required' && <AccountLinks />}
      </div>
    </Form>
  );
}
