import type { VNode } from 'preact';
import { asString, objectsIn } from '../../workers/core/json.ts';
import { type Held, isOpen } from '../../workers/core/session/held.ts';
import type { ResourceKind } from '../../workers/core/ucp/operations.ts';
import { callOn } from '../../workers/core/ucp/requests.ts';
import { humanize } from '../lib/format.ts';
import { Button } from '../ui/button.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { Countdown } from '../ui/time.tsx';
import type { Journey } from './journey.ts';

/** How one ended that did not become an order. */
export function endingOf({ state }: Held): string {
  if (state === 'gone') return 'not found at the store';
  return state === 'expired' ? 'expired' : 'canceled';
}

/** How long a checkout or booking lasts, where it continues, the store's links, and the buttons that read or cancel it. */
export function HeldFacts({ journey, held }: { journey: Journey; held: Held<ResourceKind> }): VNode {
  const { kind, id, expiresAt, continueUrl, raw } = held;
  const open = isOpen(held);
  const send = (action: 'get' | 'cancel'): void => journey.act([action], () => callOn(kind, action, id));
  return (
    <>
      <div class="stack tight small">
        {open && (
          <p class="row between">
            {continueUrl && <SafeLink href={continueUrl}>Continue on the store's site</SafeLink>}
            {expiresAt && (
              <span class="muted">
                <Countdown until={expiresAt} />
              </span>
            )}
          </p>
        )}
        <p class="row">
          {objectsIn(raw.links).map(({ type, title, url }, index) => (
            <SafeLink key={index} href={url}>
              {asString(title) ?? humanize(asString(type) ?? 'link')}
            </SafeLink>
          ))}
        </p>
      </div>
      {held.state !== 'closed' && (
        <div class="row">
          <Button small icon="refresh" busy={journey.isBusy('get')} onClick={() => send('get')}>
            Read again
          </Button>
          {open && (
            <Button small busy={journey.isBusy('cancel')} onClick={() => send('cancel')}>
              Cancel {kind === 'booking' ? 'session' : kind}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
