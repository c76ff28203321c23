import type { VNode } from 'preact';
import type { Capability, DiscoverReply, Negotiation } from '../../workers/contract/discover.ts';
import { Prose } from '../ui/notice.tsx';
import { Fold, Panel } from '../ui/page.tsx';
import { Tag, type Tone, Verdict } from '../ui/verdict.tsx';
import './rail.css';

const STEP_NAMES: Record<Negotiation['steps'][number]['id'], string> = {
  discover: 'Discover',
  version: 'Version',
  intersect: 'Intersect',
  extensions: 'Extensions',
  prompt_variant: 'Prompt variant',
};

const PROFILE_SOURCES = {
  setting: 'the address in CARTWRIGHT_PROFILE_URL',
  own: 'our own address',
  shopify: "Shopify's test profile",
};
const CAPABILITY_TONES: Record<Capability['status'], Tone> = { active: 'pass', passthrough: 'info', excluded: 'warn' };

function Capabilities({ capabilities }: { capabilities: readonly Capability[] }): VNode {
  const active = capabilities.filter(({ status }) => status === 'active').length;
  return (
    <Fold summary={<span class="muted">{`${active} of ${capabilities.length} capabilities active`}</span>}>
      <ul class="plain stack">
        {capabilities.map(({ name, status, kind, reason }, index) => (
          <li key={index}>
            <code>{name}</code>
            <p class="muted small">
              <Tag tone={CAPABILITY_TONES[status]}>{status}</Tag> {kind === 'vendor' && <Tag>vendor</Tag>}{' '}
              <Prose text={reason} />
            </p>
          </li>
        ))}
      </ul>
    </Fold>
  );
}

export function NegotiationPanel({ discovery }: { discovery: DiscoverReply | null | undefined }): VNode {
  if (!discovery) {
    return (
      <Panel title="Negotiation">
        <p class="muted">Nothing to negotiate without a profile.</p>
      </Panel>
    );
  }
  const { steps, version, profile } = discovery.negotiation;
  return (
    <Panel title="Negotiation" aside={version && <code>{version}</code>}>
      <ol class="plain negotiation-steps">
        {steps.map(({ id, status, detail }) => (
          <li key={id}>
            <Verdict status={status} />
            <p class="small">
              <strong>{STEP_NAMES[id]}</strong>{' '}
              <span class="muted">
                <Prose text={detail} />
              </span>
            </p>
          </li>
        ))}
      </ol>
      <div>
        {discovery.capabilities.length > 0 && <Capabilities capabilities={discovery.capabilities} />}
        {profile && (
          <Fold summary={<span class="muted">Our profile: {PROFILE_SOURCES[profile.source]}</span>}>
            <code>{profile.url}</code>
          </Fold>
        )}
      </div>
    </Panel>
  );
}
