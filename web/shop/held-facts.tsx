import type { VNode } from 'preact';
import { asString, objectsIn } from '../../workers/core/json.ts';
import { isTerminal, type Resource } from '../../workers/core/ucp/resource.ts';
import { humanize } from '../lib/format.ts';
import { SafeLink } from '../ui/safe.tsx';
import { Countdown } from '../ui/time.tsx';

/** The small print of a checkout or booking: how long it lasts, where it continues, and the store's links. */
export function HeldFacts({ resource }: { resource: Resource }): VNode {
  const { status, expiresAt, continueUrl, raw } = resource;
  const open = !isTerminal(status);
  return (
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
  );
}
