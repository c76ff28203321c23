import type { VNode } from 'preact';
import { asString, objectsIn } from '../../workers/core/json.ts';
import { callOn } from '../../workers/core/ucp/requests.ts';
import { isTerminal } from '../../workers/core/ucp/resource.ts';
import { humanize } from '../lib/format.ts';
import { Button } from '../ui/button.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { Countdown } from '../ui/time.tsx';
import type { Held, Journey } from './journey.ts';

/** How long a checkout or booking lasts, where it continues, the store's links, and the buttons that read or cancel it. */
export function HeldFacts({ journey, held }: { journey: Journey; held: Held }): VNode {
  const { kind, id, status, expiresAt, continueUrl, raw } = held;
  const open = !isTerminal(status);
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
      {open && (
        <div class="row">
          <Button small icon="refresh" onClick={() => journey.send(callOn(kind, 'get', id))}>
            Read again
          </Button>
          <Button small onClick={() => journey.send(callOn(kind, 'cancel', id))}>
            Cancel {kind === 'booking' ? 'session' : kind}
          </Button>
        </div>
      )}
    </>
  );
}
