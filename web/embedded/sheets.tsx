import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { paymentHandlerIds } from '../../workers/core/ucp/payment.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { ADDRESS_FIELDS, PERSON_FIELDS, samplesOf, TextFields, toSend } from '../shop/text-fields.tsx';
import { Button } from '../ui/button.tsx';
import { Form, SelectField, TextField } from '../ui/field.tsx';
import { Totals } from '../ui/money.tsx';
import type { FrameConnection } from './frame-connection.ts';

interface SheetProps {
  connection: FrameConnection;
  testStore: boolean;
}

const RECIPIENT_FIELDS = [...PERSON_FIELDS.slice(0, 2), ...ADDRESS_FIELDS];

/** What the host asks the person when the store hands a step over. Nothing is released until they confirm. */
export function DelegationSheet(props: SheetProps): VNode | null {
  const { pending } = props.connection.state.value;
  if (!pending) return null;
  if (pending.delegation === 'fulfillment.address_change') return <AddressSheet {...props} />;
  if (pending.delegation === 'window.open') return <LinkSheet {...props} url={pending.url ?? ''} />;
  return <PaymentSheet {...props} withToken={pending.delegation === 'payment.credential'} />;
}

interface FrameProps extends Pick<SheetProps, 'connection'> {
  title: string;
  action: string;
  danger?: boolean;
  onConfirm: () => void;
  children: ComponentChildren;
}

function Sheet({ connection, title, action, danger, onConfirm, children }: FrameProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // The heading takes the focus, so that a key meant for the frame cannot confirm anything.
  useLayoutEffect(() => {
    heading.current?.focus();
    heading.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, []);
  return (
    <Form class="embedded-sheet stack" label={title} onSubmit={onConfirm}>
      <h3 ref={heading} tabIndex={-1}>
        {title}
      </h3>
      {children}
      <div class="row end">
        <Button onClick={() => connection.act((host) => host.decline())}>Cancel</Button>
        <Button type="submit" variant={danger ? 'danger' : 'primary'}>
          {action}
        </Button>
      </div>
    </Form>
  );
}

function AddressSheet({ connection }: SheetProps): VNode {
  const [address, setAddress] = useState(samplesOf(RECIPIENT_FIELDS));
  const confirm = (): void => connection.act((host) => host.chooseAddress(toSend(RECIPIENT_FIELDS, address) ?? {}));
  return (
    <Sheet connection={connection} title="The store asks for an address" action="Use this address" onConfirm={confirm}>
      <TextFields class="embedded-address" fields={RECIPIENT_FIELDS} values={address} onValues={setAddress} />
    </Sheet>
  );
}

function PaymentSheet({ connection, testStore, withToken }: SheetProps & { withToken: boolean }): VNode {
  const { checkout } = connection.state.value;
  const handlers = paymentHandlerIds(checkout);
  const [handlerId, setHandlerId] = useState(handlers[0] ?? '');
  const [token, setToken] = useState(testStore ? 'tok_visa' : '');
  const { totals, currency } = readResource(checkout);
  const payAction = testStore ? 'Confirm payment' : 'Pay and place the order';
  const hint = testStore
    ? 'tok_visa is approved, and tok_decline is declined.'
    : "Cartwright has no wallet. Give a test token from this handler's sandbox.";
  return (
    <Sheet
      connection={connection}
      title={withToken ? 'The store asks for a payment token' : 'The store asks for a way to pay'}
      action={withToken ? payAction : 'Use this handler'}
      danger={withToken && !testStore}
      onConfirm={() =>
        connection.act((host) => (withToken ? host.pay({ handlerId, token }) : host.chooseInstrument(handlerId)))
      }
    >
      <Totals totals={totals} currency={currency} />
      <SelectField
        label="Payment handler"
        value={handlerId}
        options={handlers.map((id) => ({ value: id, label: id }))}
        onValue={setHandlerId}
      />
      {withToken && (
        <TextField label="Token" hint={hint} value={token} onValue={setToken} autocomplete="off" required mono />
      )}
    </Sheet>
  );
}

function LinkSheet({ connection, url }: SheetProps & { url: string }): VNode {
  const open = (): void => {
    window.open(url, '_blank', 'noopener,noreferrer');
    connection.act((host) => host.confirmOpened());
  };
  return (
    <Sheet connection={connection} title="The store asks to open a link" action="Open it" onConfirm={open}>
      <p class="embedded-link mono small">{url}</p>
    </Sheet>
  );
}
