import type { VNode } from 'preact';
import type { Hold } from '../../workers/contract/holds.ts';
import { MASK } from '../../workers/core/http/rewrite.ts';
import { formatMoney } from '../../workers/core/ucp/money.ts';
import { hasWrongSum } from '../../workers/core/ucp/totals.ts';
import { humanize } from '../lib/format.ts';
import { Notice } from './notice.tsx';
import './money.css';

/** `amount` is whatever the store sent: minor units, a decimal string, or `{amount, currency}`. */
export function Money({ amount, currency }: { amount: unknown; currency?: string | null }): VNode {
  return <span class="num">{formatMoney(amount, currency)}</span>;
}

/** The merchant's totals in the merchant's order. They are checked, and never corrected. */
export function Totals({ totals, currency }: Pick<Hold, 'totals' | 'currency'>): VNode | null {
  if (totals.length === 0) return null;
  return (
    <>
      <dl class="totals">
        {totals.map((total, index) => (
          <div key={index} data-type={total.type}>
            <dt>{total.display_text && total.display_text !== MASK ? total.display_text : humanize(total.type)}</dt>
            <dd>
              <Money amount={total.amount} currency={currency} />
            </dd>
          </div>
        ))}
      </dl>
      {hasWrongSum({ totals }) && (
        <Notice tone="warn">
          <p>These do not add up to the total, so an agent must not pay.</p>
        </Notice>
      )}
    </>
  );
}
