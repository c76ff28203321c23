import type { ComponentChildren, VNode } from 'preact';
import { Prose } from './notice.tsx';
import { Fold } from './page.tsx';
import { type Tone, Verdict } from './verdict.tsx';

interface VerdictFoldProps {
  status: Tone;
  heading: string;
  /** Follows the heading. */
  tag?: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}

/** A finding or a check: its verdict and heading, with the details folded under them. */
export function VerdictFold({ status, heading, tag, open, children }: VerdictFoldProps): VNode {
  const summary = (
    <>
      <Verdict status={status} />
      <span>
        <Prose text={heading} /> {tag}
      </span>
    </>
  );
  return (
    <Fold open={open} summary={summary}>
      {children}
    </Fold>
  );
}
