import { Fragment, type VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { describeMessages, type Message, readMessages } from '../../workers/core/ucp/messages.ts';
import { NextSteps } from '../inspector/slots.tsx';
import { Outcome } from '../timeline/outcome.tsx';
import { Button } from '../ui/button.tsx';
import { ErrorNotice, Notice, Prose } from '../ui/notice.tsx';
import { Empty } from '../ui/states.tsx';
import { SEVERITY_TONES, Tag, type Tone } from '../ui/verdict.tsx';
import { didNothing, type Journey } from './journey.ts';
import type { PastCall } from './store-state.ts';

/** Gives the `name` of the input that mends an error, if the form has one. */
type FieldFinder = (message: Message) => string | undefined;

function focusField(from: Element, name: string): void {
  const inputs = from.closest('.journey')?.querySelectorAll<HTMLInputElement>(`[name="${name}"]`) ?? [];
  ([...inputs].find(({ checked }) => checked) ?? inputs[0])?.focus();
}

/** The store's own words, all of them and in its order. */
export function StoreMessages({ messages, fieldFor }: { messages: readonly Message[]; fieldFor?: FieldFinder }): VNode {
  return (
    <>
      {messages.map((message, index) => {
        const field = message.type === 'error' ? fieldFor?.(message) : undefined;
        // Something not yet given, or left to the buyer, is the next thing to do, and no failure.
        const isNext = message.code === 'missing' || message.severity?.startsWith('requires_buyer');
        const tone = isNext ? 'warn' : SEVERITY_TONES[message.type];
        return (
          <Notice key={index} tone={tone}>
            <div class="row between">
              <p class="message-text">
                {message.content} <code class="muted">{[message.code, message.path].filter(Boolean).join(' at ')}</code>
              </p>
              {field && (
                <Button small onClick={(event) => focusField(event.currentTarget, field)}>
                  Go to the field
                </Button>
              )}
            </div>
          </Notice>
        );
      })}
    </>
  );
}

/** What went wrong with the latest clicks. A click that did nothing is brought into view. */
export function Setbacks({ journey: { setbacks, store, sessionId } }: { journey: Journey }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (setbacks.some(didNothing)) box.current?.scrollIntoView({ block: 'nearest' });
  }, [setbacks]);

  return (
    <div ref={box} class="stack journey-error">
      {setbacks.map((setback, index) =>
        setback instanceof Error ? (
          <ErrorNotice key={index} error={setback} />
        ) : (
          <Fragment key={index}>
            <Outcome reply={{ ...setback, advice: [] }} />
            {setback.failure && index === setbacks.length - 1 && (
              <NextSteps store={store} sessionId={sessionId} failure={setback.failure} reply={setback} />
            )}
            {setback.ok && didNothing(setback) && <StoreMessages messages={readMessages(setback.payload)} />}
          </Fragment>
        ),
      )}
    </div>
  );
}

const STATUS_TONES = new Map<string, Tone>([
  ['incomplete', 'warn'],
  ['requires_escalation', 'warn'],
  ['ready_for_complete', 'info'],
  ['completed', 'pass'],
]);

export function StatusTag({ status }: { status: string | null }): VNode {
  return <span role="status">{status && <Tag tone={STATUS_TONES.get(status)}>{status}</Tag>}</span>;
}

/** Says why, unless the click's own setback still does. */
export function FailedSearch({ journey, search }: { journey: Journey; search: PastCall }): VNode {
  const why = search.failure?.message ?? describeMessages(readMessages(search.payload));
  return <Empty title="The search failed">{journey.setbacks.length === 0 && <Prose text={why} />}</Empty>;
}
