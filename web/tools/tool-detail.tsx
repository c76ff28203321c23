import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { CallReply } from '../../workers/contract/call.ts';
import type { Tool } from '../../workers/contract/tools.ts';
import { asObject, isObject, type JsonObject, tryParse } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { type ArgumentError, findErrors } from '../../workers/core/schema/walk.ts';
import type { ViewProps } from '../inspector/view.ts';
import { useAction } from '../lib/async.ts';
import type { SetDraft } from '../lib/drafts.ts';
import { MOD_KEY, useShortcut } from '../lib/shortcuts.ts';
import { Button } from '../ui/button.tsx';
import { Checkbox, Form } from '../ui/field.tsx';
import { GradeBadge } from '../ui/grade.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { lazy } from '../ui/lazy.tsx';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Tag, Verdict } from '../ui/verdict.tsx';
import { CallResult } from './call-result.tsx';
import { FormContext } from './form-context.ts';
import type { KnownId } from './known-ids.ts';
import { patternTest } from './pattern-test.ts';
import { QualityFindings } from './quality-findings.tsx';
import { SchemaForm } from './schema-form.tsx';
import { SchemaOutline } from './schema-outline.tsx';
import { ADDED_FOR_YOU, keysIn } from './starter.ts';

const JsonEditor = lazy(async () => (await import('./json-editor.tsx')).JsonEditor);

const EFFECT_TAGS = {
  read: <Tag>reads</Tag>,
  write: <Tag tone="info">writes</Tag>,
  unknown: <Tag tone="warn">unknown effect</Tag>,
  order: <Tag tone="warn">places an order</Tag>,
};
const KEY_STILL_WANTED = ['timeout', 'outcome_unknown'];
const LONG_DESCRIPTION = 220;

export type DetailTab = 'form' | 'json' | 'schema' | 'quality';

export function toText(args: unknown): string {
  return toJson(args, null, 2);
}

function Description({ text }: { text: string }): VNode {
  const [whole, setWhole] = useState(false);
  const long = text.length > LONG_DESCRIPTION;
  return (
    <p class="muted tool-description">
      {long && !whole
        ? `${text.slice(0, LONG_DESCRIPTION).replace(/\s+/g, ' ')}… `
        : `${text || 'The store gives no description.'} `}
      {long && (
        <button type="button" class="text-button" onClick={() => setWhole(!whole)}>
          {whole ? 'Less' : 'More'}
        </button>
      )}
    </p>
  );
}

function ArgumentErrors({ errors }: { errors: ArgumentError[] }): VNode | null {
  const [first] = errors;
  if (!first) return null;
  const all = errors.map(({ path, message }) => `${path} ${message}`).join('\n');
  return (
    <p class="small tool-argument-errors" title={all}>
      <Verdict status="warn" /> <code>{first.path}</code> {first.message}
      {errors.length > 1 && `, and ${errors.length - 1} more`}. <span class="muted">You can send it anyway.</span>
    </p>
  );
}

interface DetailProps {
  tool: Tool;
  graded: boolean;
  /** The arguments as JSON text, which the form and the editor both change. */
  text: string;
  onText: SetDraft<string>;
  /** Nothing is added to the arguments. */
  raw: boolean;
  onRaw: (raw: boolean) => void;
  tab: DetailTab;
  onTab: (tab: DetailTab) => void;
  ids: readonly KnownId[];
  call: ViewProps['call'];
  reply: CallReply | undefined;
  children?: ComponentChildren;
}

export function ToolDetail(props: DetailProps): VNode {
  const { tool, graded, text, onText, raw, onRaw, tab, onTab, ids, call, reply, children } = props;
  const args = useMemo(() => tryParse(text.trim() || '{}'), [text]);
  const errors = useMemo(() => {
    const found = isObject(args) ? findErrors(tool.input_schema, args, patternTest.value) : [];
    const weAdd = ({ path, missing }: ArgumentError): boolean =>
      missing === true && (path === '$.meta' || path.includes(ADDED_FOR_YOU));
    return raw ? found : found.filter((error) => !weAdd(error));
  }, [tool, args, raw, patternTest.value]);
  const form = {
    tool: tool.name,
    root: tool.input_schema,
    ids,
    errors: new Map(errors.map(({ path, message }) => [path, message])),
  };
  const setArgs = (next: JsonObject): void => onText(toText(next));

  // What was typed or sent during a call still has that call's key, and gets the one that replaced it.
  const renewals = useRef(new Map<string, string>());
  const renewed = (typed: string): string =>
    [...renewals.current].reduce((now, [spent, fresh]) => now.replaceAll(toJson(spent), toJson(fresh)), typed);
  const send = useAction(async (typed: string, asTyped: boolean) => {
    const sent = asObject(tryParse(asTyped ? typed : renewed(typed)));
    const answer = await call(tool.name, sent, { raw: asTyped });
    if (!answer || asTyped || KEY_STILL_WANTED.includes(answer.failure?.code ?? '')) return;
    for (const key of keysIn(sent)) renewals.current.set(key, crypto.randomUUID());
    onText(renewed);
  });
  function submit(): void {
    // A key that is typed back in afterwards is meant.
    if (!send.busy) renewals.current.clear();
    if (isObject(args)) void send.run(text, raw);
  }
  useShortcut('mod+Enter', 'Send the call', submit);

  const tabs = [
    { id: 'form', label: 'Form' },
    { id: 'json', label: 'JSON' },
    { id: 'schema', label: 'Schema' },
    {
      id: 'quality',
      label: (
        <>
          Quality <GradeBadge grade={tool.quality.grade} />
        </>
      ),
    },
  ] as const;
  return (
    <div class="tool-detail">
      <header>
        <div class="row">
          <h2 class="mono">{tool.name}</h2>
          {EFFECT_TAGS[tool.needs === 'allow_tools' ? 'unknown' : tool.effect]}
        </div>
        <Description text={tool.description} />
      </header>
      <Form class="tool-pane" label="Arguments" onSubmit={submit}>
        <Tabs label="Parts of the tool" tabs={graded ? tabs : tabs.slice(0, -1)} selected={tab} onSelect={onTab}>
          <div class="stack tool-pane-body">
            {tab === 'form' && isObject(args) && (
              <FormContext value={form}>
                <SchemaForm value={asObject(args)} onValue={setArgs} />
              </FormContext>
            )}
            {tab === 'form' && !isObject(args) && (
              <Notice tone="warn">The form is back once the JSON is mended. What you typed is kept.</Notice>
            )}
            {tab === 'json' && <JsonEditor label="Arguments as JSON" text={text} onText={onText} />}
            {tab === 'schema' && (
              <>
                <SchemaOutline schema={tool.input_schema} />
                <Fold summary={<span class="muted">As the store sent it</span>}>
                  <JsonView value={tool.input_schema} />
                </Fold>
              </>
            )}
            {tab === 'quality' && <QualityFindings quality={tool.quality} />}
          </div>
        </Tabs>
        <footer class="stack tight">
          <ErrorNotice error={send.error} />
          <ArgumentErrors errors={errors} />
          {!isObject(args) && <p class="field-error">The arguments are not a JSON object, so they cannot be sent.</p>}
          <div class="row between">
            <Button
              type="submit"
              variant="primary"
              icon="play"
              title={`${MOD_KEY}+Enter`}
              busy={send.busy}
              disabled={!isObject(args)}
            >
              Send
            </Button>
            <span class="small muted" title="Add no profile, idempotency key or buyer context to the arguments">
              <Checkbox label="Exactly as typed" checked={raw} onValue={onRaw} />
            </span>
          </div>
        </footer>
      </Form>
      <CallResult reply={reply}>{children}</CallResult>
    </div>
  );
}
