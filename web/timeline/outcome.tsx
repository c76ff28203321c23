import type { ComponentChildren, VNode } from 'preact';
import type { CallReply } from '../../workers/contract/call.ts';
import { besidesFailure } from '../../workers/core/failures/repeats.ts';
import { FailureCard, Fix, NoteCard, Notice, Prose } from '../ui/notice.tsx';

type Reply = Pick<CallReply, 'ok'> & Partial<Pick<CallReply, 'failure' | 'fallback' | 'problems' | 'advice'>>;

/** All that went wrong with a request, worst first. `children` are buttons for the failure. */
export function Outcome({ reply, children }: { reply: Reply; children?: ComponentChildren }): VNode {
  const { failure, fallback, problems = [], advice = [] } = reply;
  return (
    <>
      {failure && <FailureCard failure={failure}>{children}</FailureCard>}
      {fallback && (
        <Notice tone="warn">
          <p>
            <strong>Fell back to {fallback.to.toUpperCase()}.</strong>{' '}
            {fallback.failure && <code class="failure-code toned">{fallback.failure.code}</code>}{' '}
            <Prose text={fallback.reason} />
          </p>
          {fallback.failure && <Fix text={fallback.failure.fix} />}
        </Notice>
      )}
      {besidesFailure(problems, failure, fallback?.failure).map((note, index) => (
        <NoteCard key={index} note={note} />
      ))}
      {advice.map((note, index) => (
        <NoteCard key={index} note={note} tone="info" />
      ))}
    </>
  );
}
