import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ConnectionInput, ConnectReply } from '../../workers/contract/connections.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { ErrorNotice, FailureCard } from '../ui/notice.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { toast } from '../ui/toast.tsx';
import { Handshake, HandshakeRequests } from './handshake.tsx';
import { type Draft, draftFor, inputOf, METHODS, type Method, MethodFields } from './method-fields.tsx';
import { leaveForConsent } from './sign-in.ts';

const ACTIONS: Record<Method, string> = {
  oauth: 'Start sign-in',
  client: 'Get a token',
  token: 'Save token',
  header: 'Save header',
  signature: 'Start signing',
};

interface ConnectProps {
  /** Asked for when absent. */
  domain?: string;
  method?: Method;
  /** The WWW-Authenticate header that the store refused with. */
  challenge?: string;
  /** Where to come back to after the consent page: this page, by default. */
  returnTo?: string;
  onConnected?: () => void;
  onClose: () => void;
}

export function ConnectDialog({
  domain,
  method = 'oauth',
  challenge,
  returnTo,
  onConnected,
  onClose,
}: ConnectProps): VNode {
  const [draft, setDraft] = useState(draftFor(domain ?? '', method));
  const [reply, setReply] = useState<ConnectReply>();
  const change = (changes: Partial<Draft>): void => {
    setDraft((last) => ({ ...last, ...changes }));
    // What failed stays in view while its fix is typed.
    if (changes.method || reply?.ok) setReply(undefined);
  };
  const connect = useAction(async (input: ConnectionInput) => {
    const answer = await api.post<ConnectReply>('/connections', input);
    setReply(answer);
    if (answer.connection?.status !== 'connected') return;
    toast(`Connected to ${answer.connection.domain}`);
    onClose();
    onConnected?.();
  });
  const consentHost = reply?.authorization_url && new URL(reply.authorization_url).host;

  function submit(): void {
    if (reply && consentHost)
      leaveForConsent(reply, reply.connection?.domain ?? '', returnTo ?? location.pathname + location.search);
    else void connect.run(inputOf(draft, challenge));
  }

  return (
    <Dialog
      title={domain ? `Connect to ${domain.slice(domain.lastIndexOf('@') + 1)}` : 'Connect to a store'}
      onClose={onClose}
      wide
    >
      <Form onSubmit={submit}>
        {!domain && (
          <TextField
            label="Store"
            required
            placeholder="members-only.flower-shop.local"
            value={draft.domain}
            onValue={(typed) => change({ domain: typed })}
          />
        )}
        <Segmented
          label="How to connect"
          options={METHODS}
          value={draft.method}
          onValue={(chosen) => change({ method: chosen })}
        />
        {!consentHost && (
          <MethodFields draft={draft} onChange={change} wantsClient={reply?.failure?.code === 'registration_refused'} />
        )}
        <Handshake steps={reply?.steps ?? []} />
        {reply?.failure && <FailureCard failure={reply.failure} />}
        <HandshakeRequests exchanges={reply?.exchanges ?? []} />
        <ErrorNotice error={connect.error} />
        <div class="row end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={connect.busy}>
            {consentHost ? `Continue to ${consentHost}` : ACTIONS[draft.method]}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
