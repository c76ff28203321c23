import type { VNode } from 'preact';
import { type Held, isOpen } from '../../workers/core/session/held.ts';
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

const STALE_BECAUSE = { expired: 'expired', unconfirmed: 'call failed', gone: 'not found' };

function HoldStatus({ held: { state, hold, behindCart } }: { held: Held }): VNode {
  if (state === 'closed' || state === 'ordered') return <Tag>{state}</Tag>;
  if (state !== 'open') return <Tag tone="warn">stale · {STALE_BECAUSE[state]}</Tag>;
  if (behindCart) return <Tag tone="warn">the cart has changed</Tag>;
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

function Items({ items }: { items: Held['lineItems'] }): VNode {
  if (!items) return <p class="muted">The store left the items out of its reply.</p>;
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

function HoldCard({ held, session }: { held: Held; session: LiveSession }): VNode {
  const { hold } = held;
  const forget = useAction(() =>
    session.track(`Forgetting the ${held.kind}`, () =>
      api.delete(`${session.path}/holds/${encodeURIComponent(hold.id)}`),
    ),
  );
  return (
    <li class="ticket" data-kind={hold.kind} data-status={hold.status}>
      <div>
        <div class="row between">
          <h3>{humanize(hold.kind)}</h3>
          <HoldStatus held={held} />
        </div>
        <div class="row nowrap muted">
          <span class="grow truncate" title={hold.resource_id}>
            {hold.merchant} · <code>{hold.resource_id}</code>
          </span>
          <CopyButton text={hold.resource_id} label={`Copy the ${hold.kind}'s id`} />
        </div>
      </div>
      <div class="stack tight">
        <Items items={held.lineItems} />
        <Totals totals={held.totals} currency={held.currency} />
        {hold.note && (
          <p class="ticket-note">
            <Verdict status="warn" /> {hold.note}
          </p>
        )}
        <ErrorNotice error={forget.error} />
        <div class="row between">
          <span>
            {isOpen(held) && held.continueUrl && <SafeLink href={held.continueUrl}>Continue at the store</SafeLink>}
          </span>
          {!session.readOnly && (
            <Button
              small
              variant="quiet"
              title="Drops our copy. Nothing is sent to the store."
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
  const holds = session?.held.value ?? [];
  return (
    <Panel title="Held state">
      {session && holds.length > 0 ? (
        <ul class="plain stack">
          {holds.map((held) => (
            <HoldCard key={`${held.hold.merchant} ${held.kind}`} held={held} session={session} />
          ))}
        </ul>
      ) : (
        <p class="muted">Nothing is held. A cart, checkout or booking appears here once you open one.</p>
      )}
    </Panel>
  );
}
