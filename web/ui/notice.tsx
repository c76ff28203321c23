import type { ComponentChildren, VNode } from 'preact';
import type { Failure } from '../../workers/contract/common.ts';
import { ApiError } from '../lib/api.ts';
import { labelOf } from '../lib/field-names.ts';
import { Button } from './button.tsx';
import { type Tone, Verdict } from './verdict.tsx';
import './notice.css';

export function Notice({ tone = 'info', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return (
    <div class="notice" data-tone={tone} role={tone === 'fail' ? 'alert' : undefined}>
      <Verdict status={tone} />
      <div class="stack tight grow">{children}</div>
    </div>
  );
}

/** Catalog sentences put code between backticks. All of it is still drawn as text. */
export function Prose({ text }: { text: string }): VNode {
  const parts = text.split(/`([^`\n]+)`/);
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>;
}

export function Fix({ text }: { text: string }): VNode {
  return (
    <p class="fix">
      <strong>Fix</strong> <Prose text={text} />
    </p>
  );
}

/** A store's failure: the layer, the code, what happened and the fix. `children` are buttons. */
export function FailureCard({ failure, children }: { failure: Failure; children?: ComponentChildren }): VNode {
  return (
    <Notice tone="fail">
      <p class="row toned">
        <code class="failure-code">
          {failure.layer} · {failure.code}
        </code>
        {failure.status !== undefined && <code>HTTP {failure.status}</code>}
        {failure.rpc_code !== undefined && <code>JSON-RPC {failure.rpc_code}</code>}
      </p>
      <p>
        <Prose text={failure.message} />
      </p>
      <Fix text={failure.fix} />
      {children && <div class="row">{children}</div>}
    </Notice>
  );
}

/** A problem or a piece of advice that did not stop the request. */
export function NoteCard({
  note,
  tone = 'warn',
}: {
  note: { code: string; message: string; fix: string };
  tone?: Tone;
}): VNode {
  return (
    <Notice tone={tone}>
      <p>
        <code class="failure-code toned">{note.code}</code> <Prose text={note.message} />
      </p>
      <Fix text={note.fix} />
    </Notice>
  );
}

/** What our own API refused. Draws nothing without an error. */
export function ErrorNotice({
  error,
  onRetry,
}: {
  error: Error | null | undefined;
  onRetry?: () => void;
}): VNode | null {
  if (!error) return null;
  const fields = error instanceof ApiError ? error.fields : [];
  // A refusal of some fields repeats them in its own sentence, by the API's names.
  const isOnlyFields = fields[0] && error.message.startsWith(`${fields[0].field}: `);
  const isFinal = error instanceof ApiError && [400, 404, 410].includes(error.status);
  return (
    <Notice tone="fail">
      {!isOnlyFields && (
        <p>
          <Prose text={error.message} />
        </p>
      )}
      {fields
        .filter(({ message }) => isOnlyFields || !error.message.includes(message))
        .map(({ field, message }) => (
          <p key={field + message}>
            <strong>{labelOf(field)}:</strong> <Prose text={message} />
          </p>
        ))}
      {onRetry && !isFinal && (
        <Button small icon="refresh" onClick={onRetry}>
          Try again
        </Button>
      )}
    </Notice>
  );
}
