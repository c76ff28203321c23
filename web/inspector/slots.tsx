import type { FunctionComponent, VNode } from 'preact';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { lazy } from '../ui/lazy.tsx';
import type { NextStepProps } from './view.ts';

interface NextStep {
  when: (props: NextStepProps) => boolean;
  component: FunctionComponent<NextStepProps>;
}

/** What a store's answer can lead on to. Each component is `lazy`. */
const NEXT_STEPS: readonly NextStep[] = [
  {
    when: ({ failure }) =>
      failure?.case !== 'mandate' &&
      (failure?.layer === 'auth' || failure?.code === 'unauthorized' || failure?.status === 401),
    component: lazy(async () => (await import('../connect/connect-offer.tsx')).ConnectOffer),
  },
  {
    when: ({ reply }) => readResource(reply?.payload).kind === 'checkout',
    component: lazy(async () => (await import('../embedded/next-step.tsx')).EmbeddedStep),
  },
];

export function NextSteps(props: NextStepProps): VNode {
  return <>{NEXT_STEPS.map(({ when, component: Step }, index) => when(props) && <Step key={index} {...props} />)}</>;
}
