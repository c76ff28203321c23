import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { ModelKey } from '../../workers/contract/runs.ts';
import { AccountLinks } from '../account/account-links.tsx';
import { headersTyped, parseHeaders } from '../inspector/headers.ts';
import { ApiError, api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { navigate } from '../lib/navigation.ts';
import { usePermission } from '../lib/permission.ts';
import { useShortcut } from '../lib/shortcuts.ts';
import { BuyerContextFields, buyerContext, setBuyerContext } from '../rail/buyer-context.tsx';
import { Button } from '../ui/button.tsx';
import { Checkbox, Field, Form, TextField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { StorePicker } from '../ui/store-picker.tsx';
import { QueueWait } from '../webmcp/queue-wait.tsx';
import { lastContender, rememberContender, toRequest } from './contender.ts';
import { ContenderFields } from './contender-fields.tsx';
import { runPath } from './labels.ts';
import { readLimit } from './limits.ts';

const MOST_COMPARED = 4;
const SUGGESTIONS = {
  flowers: ['Find red roses and go to checkout.', 'Buy some tulips.', 'Find an orchid.'],
  hotel: ['Find a room for two nights.', 'Book a room for two nights.'],
  other: ['Find anything and take it to checkout.', 'Find a shirt and take it to checkout.'],
};

function suggestionsFor(domain: string): string[] {
  if (/(flower-shop|shopify-like)\.local$/.test(domain)) return SUGGESTIONS.flowers;
  return domain.endsWith('hotel.local') ? SUGGESTIONS.hotel : SUGGESTIONS.other;
}

interface Limits {
  turns: string;
  tokens: string;
  allowPurchase: boolean;
  allowTools: string;
}

export function TaskForm(): VNode {
  const { query } = useLocation();
  const [domain, setDomain] = useDraft('run store', 'flower-shop.local', { given: query.store });
  const [typed, setTask] = useDraft<string | null>('task', null, { given: query.task });
  const [contenders, setContenders] = useDraft('contenders', [lastContender()], { secret: true });
  const [budget, setBudget] = useDraft('run budget', { turns: '', tokens: '250000' });
  const [permission, setPermission] = usePermission(domain, { allowPurchase: false, allowTools: '' });
  const limits = { ...budget, ...permission };
  function setLimits({ turns, tokens, ...allowed }: Limits): void {
    setBudget({ turns, tokens });
    setPermission(allowed);
  }
  const [context, setContext] = useDraft('run context', {}, { given: buyerContext.value });
  const keys = useLoad((signal) => api.get<{ keys: ModelKey[] }>('/model-keys', signal)).data?.keys ?? [];
  const suggestions = suggestionsFor(domain.trim());
  const task = typed ?? suggestions[0] ?? '';
  const comparing = contenders.length > 1;

  const start = useAction(async () => {
    const [turns, tokens] = [readLimit(limits.turns), readLimit(limits.tokens)];
    if (turns.error) throw new Error(`Most turns: ${turns.error}`);
    if (tokens.error) throw new Error(`Most tokens: ${tokens.error}`);
    const runs = contenders.map(toRequest);
    const common = {
      domain,
      task,
      max_turns: turns.value,
      max_tokens: tokens.value,
      allow_purchase: limits.allowPurchase,
      allow_tools: limits.allowTools.split(/[\s,]+/).filter(Boolean),
      buyer_context: context,
      headers: parseHeaders(headersTyped(domain.trim())).headers,
    };
    const { id } = await api.post<{ id: string }>(comparing ? '/comparisons' : '/runs', {
      ...common,
      ...(comparing ? { runs } : runs[0]),
    });
    for (const contender of contenders.toReversed()) rememberContender(contender);
    setBuyerContext(context);
    for (const discard of [setTask, setContenders, setBudget, setContext]) discard(undefined);
    navigate(comparing ? `/agent/compare/${id}` : runPath(id));
  });
  useShortcut('mod+Enter', 'Start the run', () => start.run());

  return (
    <Form label="New run" class="card pad stack" onSubmit={() => start.run()}>
      <StorePicker value={domain} onValue={setDomain} />
      <TaskField task={task} suggestions={suggestions} onTask={setTask} />
      {contenders.map((contender, index) => (
        <ContenderFields
          key={index}
          value={contender}
          keys={keys}
          number={comparing ? index + 1 : undefined}
          onValue={(changed) => setContenders(contenders.with(index, changed))}
          onRemove={comparing ? () => setContenders(contenders.toSpliced(index, 1)) : undefined}
        />
      ))}
      <Fold
        summary={
          <span class="muted">
            Limits, buyer context and purchases{limits.allowPurchase && <strong> · real orders allowed</strong>}
          </span>
        }
      >
        <LimitFields value={limits} onValue={setLimits} />
        <BuyerContextFields value={context} onValue={setContext} />
      </Fold>
      <ErrorNotice error={start.error} />
      <div class="row">
        <Button type="submit" variant="primary" icon="play" busy={start.busy}>
          {comparing ? `Compare ${contenders.length} runs` : 'Run'}
        </Button>
        {contenders.length < MOST_COMPARED && (
          <Button variant="quiet" icon="plus" onClick={() => setContenders([...contenders, ...contenders.slice(-1)])}>
            Compare with another
          </Button>
        )}
        {start.error instanceof ApiError && start.error.code === 'sign_in_required' && <AccountLinks />}
        {start.busy && contenders.some(({ connection }) => connection === 'webmcp') && (
          <QueueWait>Opening the store's page in a browser…</QueueWait>
        )}
      </div>
    </Form>
  );
}

interface TaskFieldProps {
  task: string;
  suggestions: string[];
  onTask: (task: string) => void;
}

function TaskField({ task, suggestions, onTask }: TaskFieldProps): VNode {
  return (
    <div class="stack tight">
      <Field label="Task">
        {(control) => (
          <textarea
            {...control}
            class="task-box"
            rows={2}
            required
            maxLength={8000}
            value={task}
            onInput={(event) => onTask(event.currentTarget.value)}
          />
        )}
      </Field>
      <div class="row">
        {suggestions.map((suggestion) => (
          <button
            key={suggestion}
            type="button"
            class="pill"
            aria-pressed={suggestion === task}
            onClick={() => onTask(suggestion)}
          >
            <span class="truncate">{suggestion}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

function LimitFields({ value, onValue }: { value: Limits; onValue: (limits: Limits) => void }): VNode {
  return (
    <>
      <Checkbox
        label="Place real orders without asking me"
        hint="Otherwise the run stops for your approval before any call that may place one. The test stores never ask."
        checked={value.allowPurchase}
        onValue={(allowPurchase) => onValue({ ...value, allowPurchase })}
      />
      <TextField
        label="Tools to allow without asking"
        hint="The run asks once about each tool whose effect Cartwright cannot know. This never covers an order."
        placeholder="add_to_cart, request_quote"
        value={value.allowTools}
        onValue={(allowTools) => onValue({ ...value, allowTools })}
      />
      <div class="columns">
        <TextField
          label="Most turns"
          placeholder="8, or 24 for the script"
          inputMode="numeric"
          error={readLimit(value.turns).error}
          value={value.turns}
          onValue={(turns) => onValue({ ...value, turns })}
        />
        <TextField
          label="Most tokens"
          inputMode="numeric"
          placeholder="250,000"
          error={readLimit(value.tokens).error}
          value={value.tokens}
          onValue={(tokens) => onValue({ ...value, tokens })}
        />
      </div>
    </>
  );
}
