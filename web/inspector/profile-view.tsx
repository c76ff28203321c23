import type { VNode } from 'preact';
import type { DiscoverReply } from '../../workers/contract/discover.ts';
import { HealthChecks } from '../rail/health-panel.tsx';
import { JsonView } from '../ui/json-view.tsx';

/** What a profile gets wrong, with every fix in view, and then the profile itself. */
export function ProfileView({ discovery }: { discovery: DiscoverReply }): VNode {
  const flaws = discovery.health?.checks.filter(({ status }) => status === 'fail' || status === 'warn') ?? [];
  return (
    <>
      {flaws.length > 0 && (
        <section class="stack tight">
          <h2 class="eyebrow">To fix</h2>
          <HealthChecks checks={flaws} open />
        </section>
      )}
      {discovery.endpoints.length > 0 && (
        <section class="stack tight">
          <h2 class="eyebrow">Endpoints</h2>
          <dl class="facts mono">
            {discovery.endpoints.map(({ service, transport, url }) => (
              <>
                <dt>
                  {service} · {transport}
                </dt>
                <dd>{url ?? (transport === 'embedded' ? "each checkout's continue_url" : 'no address')}</dd>
              </>
            ))}
          </dl>
        </section>
      )}
      {discovery.manifest !== null && discovery.manifest !== undefined && (
        <section class="stack tight">
          <h2 class="eyebrow">Profile</h2>
          <JsonView value={discovery.manifest} lines={200} />
        </section>
      )}
    </>
  );
}
