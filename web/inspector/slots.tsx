import type { FunctionComponent, VNode } from 'preact';
import type { CallReply } from '../../workers/contract/call.ts';
import type { Failure } from '../../workers/contract/common.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { lazy } from '../ui/lazy.tsx';
import type { ConnectedStore } from './view.ts';

export interface NextStepProps {
  store: ConnectedStore;
  sessionId: string;
  /** Of a discovery, a listing or a call. */
  failure?: Failure;
  /** Only after a call. */
  reply?: CallReply;
  /** Connects to the store again, as after signing in to it. */
  reconnect?: () => void;
}

interface NextStep {
  when: (props: NextStepProps) => boolean;
  component: FunctionComponent<NextStepProps>;
}

/** What a store's answer can lead on to. Each component is `lazy`. */
const NEXT_STEPS: readonly NextStep[] = [
  {
    when: ({ failure }) => failure?.layer === 'auth' || failure?.code === 'unauthorized' || failure?.status === 401,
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
