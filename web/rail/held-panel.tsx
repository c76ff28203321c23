import type { VNode } from 'preact';
import type { Hold } from '../../workers/contract/holds.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { humanize } from '../lib/format.ts';
import type { LiveSession } from '../session/live-session.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy.tsx';
import { Totals } from '../ui/money.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { Countdown } from '../ui/time.tsx';
import { Tag, Verdict } from '../ui/verdict.tsx';
import './rail.css';

const ITEMS_SHOWN = 8;

function HoldStatus({ hold }: { hold: Hold }): VNode {
  if (hold.status === 'closed') return <Tag>closed</Tag>;
  if (hold.status === 'stale')
    return <Tag tone="warn">stale · {hold.stale_reason === 'expired' ? 'expired' : 'call failed'}</Tag>;
  return (
    <Tag tone="pass">
      live
      {hold.expires_at && (
        <>
          {' '}
          · <Countdown until={hold.expires_at} />
        </>
      )}
    </Tag>
  );
}

function Items({ hold }: { hold: Hold }): VNode {
  const items = readResource({ line_items: hold.line_items }).lineItems;
  if (!items) return <p class="muted">The merchant left the items out of its reply.</p>;
  if (items.length === 0) return <p class="muted">No items.</p>;
  return (
    <ul class="plain">
      {items.slice(0, ITEMS_SHOWN).map((item, index) => (
        <li key={index}>
          {item.quantity !== null && <span class="muted num">{String(item.quantity)} × </span>}
          {item.title ?? item.itemId ?? item.id ?? 'An item with no name'}
        </li>
      ))}
      {items.length > ITEMS_SHOWN && <li class="muted">and {items.length - ITEMS_SHOWN} more</li>}
    </ul>
  );
}

function HoldCard({ hold, session }: { hold: Hold; session: LiveSession }): VNode {
  const forget = useAction(async () => {
    await api.delete(`${session.path}/holds/${encodeURIComponent(hold.id)}`);
    await session.refresh();
  });
  return (
    <li class="ticket" data-kind={hold.kind} data-status={hold.status}>
      <div>
        <div class="row between">
          <h3>{humanize(hold.kind)}</h3>
          <HoldStatus hold={hold} />
        </div>
        <div class="row nowrap muted">
          <span class="grow truncate" title={hold.resource_id}>
            {hold.merchant} · <code>{hold.resource_id}</code>
          </span>
          <CopyButton text={hold.resource_id} label={`Copy the ${hold.kind}'s id`} />
        </div>
      </div>
      <div class="stack tight">
        <Items hold={hold} />
        <Totals totals={hold.totals} currency={hold.currency} />
        {hold.note && (
          <p class="ticket-note">
            <Verdict status="warn" /> {hold.note}
          </p>
        )}
        <ErrorNotice error={forget.error} />
        <div class="row between">
          <span>{hold.continue_url && <SafeLink href={hold.continue_url}>Continue at the store</SafeLink>}</span>
          {!session.readOnly && (
            <Button
              small
              variant="quiet"
              title="Drops our copy. The merchant is told nothing."
              busy={forget.busy}
              onClick={() => forget.run()}
            >
              Forget
            </Button>
          )}
        </div>
      </div>
    </li>
  );
}

export function HeldPanel({ session }: { session: LiveSession | null | undefined }): VNode {
  const holds = session?.detail.value?.holds ?? [];
  return (
    <Panel title="Held state">
      {session && holds.length > 0 ? (
        <ul class="plain stack">
          {holds.map((hold) => (
            <HoldCard key={hold.id} hold={hold} session={session} />
          ))}
        </ul>
      ) : (
        <p class="muted">Nothing is held. A cart, checkout or booking appears here once a merchant keeps one.</p>
      )}
    </Panel>
  );
}
