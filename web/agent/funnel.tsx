import type { VNode } from 'preact';
import type { Outcome } from '../../workers/contract/runs.ts';
import { Verdict } from '../ui/verdict.tsx';

const STAGES: [Outcome, string][] = [
  ['search_only', 'Search'],
  ['cart_created', 'Cart'],
  ['checkout_reached', 'Checkout'],
  ['purchased', 'Order'],
];

/** A store with no catalog or no cart is passed through those stages without reaching them. */
export function Funnel({ reached }: { reached: readonly Outcome[] }): VNode {
  return (
    <ol class="funnel plain">
      {STAGES.map(([outcome, name]) => {
        const done = reached.includes(outcome);
        return (
          <li key={outcome} data-reached={done}>
            <Verdict status={done ? 'pass' : 'skip'} label={done ? 'Reached:' : 'Not reached:'} />
            {name}
          </li>
        );
      })}
    </ol>
  );
}
