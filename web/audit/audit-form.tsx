import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditInput } from '../../workers/contract/audits.ts';
import { isObject, type JsonObject } from '../../workers/core/json.ts';
import { fromJson } from '../../workers/core/json-text.ts';
import { headersTyped, parseHeaders } from '../inspector/headers.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { href, navigate } from '../lib/navigation.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { Checkbox, Form, TextField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { StorePicker } from '../ui/store-picker.tsx';

export interface AuditChoices {
  store?: string;
  query?: string;
  item?: string;
}

/** Starts an audit and goes to it. The choices stay in the address, for auditing again. */
export async function startAudit(
  { store = '', query, item }: AuditChoices,
  more: Partial<AuditInput> = {},
): Promise<void> {
  const { headers } = parseHeaders(headersTyped(store));
  const input = { domain: store, query: query || undefined, item_id: item || undefined, headers, ...more };
  const { id } = await api.post<{ id: string }>('/audits', input);
  // An address with a password in it must not reach the browser's history.
  navigate(href(`/audit/${id}`, { store: store.includes('@') ? undefined : store, query, item }));
}

function readPayment(text: string): JsonObject | undefined {
  if (text.trim() === '') return undefined;
  try {
    const payment: unknown = fromJson(text);
    if (isObject(payment)) return payment;
  } catch {
    // Reported below, in the same words.
  }
  throw new Error('The payment instrument must be a JSON object.');
}

export function AuditForm({ initial }: { initial: AuditChoices }): VNode {
  const [store, setStore] = useState(initial.store ?? '');
  const [query, setQuery] = useState(initial.query ?? '');
  const [item, setItem] = useState(initial.item ?? '');
  const [buys, setBuys] = useState(false);
  const [payment, setPayment] = useState('');

  const start = useAction(async () => {
    const purchase = buys ? { allow_purchase: true, payment: readPayment(payment) } : {};
    const body = 'The audit will pay for one item. At a live store that is real money.';
    if (buys && !(await confirm({ title: 'Place a real order?', body, action: 'Audit and order' }))) return;
    await startAudit({ store: store.trim(), query: query.trim(), item: item.trim() }, purchase);
  });

  return (
    <Form onSubmit={start.run} label="New audit" class="stack card pad">
      <StorePicker value={store} onValue={setStore} />
      <div>
        <Fold summary="Options" open={Boolean(initial.query || initial.item)}>
          <div class="stack">
            <div class="columns">
              <TextField
                label="Search for"
                hint="Tried before the built-in words."
                value={query}
                onValue={setQuery}
                maxLength={256}
              />
              <TextField label="Item id" hint="For a store with no catalogue." value={item} onValue={setItem} mono />
            </div>
            <Checkbox
              label="Place an order"
              hint="Otherwise the audit stops at ready to pay, except at a test store."
              checked={buys}
              onValue={setBuys}
            />
            {buys && (
              <TextField
                label="Payment instrument"
                hint="As JSON. Left empty, a test token is offered."
                value={payment}
                onValue={setPayment}
                autocomplete="off"
                mono
              />
            )}
          </div>
        </Fold>
      </div>
      <ErrorNotice error={start.error} />
      <div class="row">
        <Button type="submit" variant="primary" icon="play" busy={start.busy}>
          Run the audit
        </Button>
        <span class="muted small">At most 100 requests. It cancels the carts and checkouts that it opens.</span>
      </div>
    </Form>
  );
}
