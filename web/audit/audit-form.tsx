import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditInput } from '../../workers/contract/audits.ts';
import { isObject, type JsonObject } from '../../workers/core/json.ts';
import { fromJson } from '../../workers/core/json-text.ts';
import { headersTyped, parseHeaders } from '../inspector/headers.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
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
  /** Separated by commas. */
  codes?: string;
  version?: string;
  deep?: string;
}

/** Starts an audit and goes to it. The choices stay in the address, for auditing again; permission to order does not. */
export async function startAudit(
  { store = '', query, item, codes, version, deep }: AuditChoices,
  more: Partial<AuditInput> = {},
): Promise<void> {
  const input: AuditInput = {
    domain: store,
    headers: parseHeaders(headersTyped(store)).headers,
    query: query || undefined,
    item_id: item || undefined,
    discount_codes: codes?.split(',').filter((code) => code.trim()),
    ucp_version: version || undefined,
    deep: Boolean(deep),
    ...more,
  };
  const { id } = await api.post<{ id: string }>('/audits', input);
  // An address with a password in it must not reach the browser's history.
  navigate(href(`/audit/${id}`, { store: store.includes('@') ? undefined : store, query, item, codes, version, deep }));
}

function readObject(text: string, name: string): JsonObject | undefined {
  if (text.trim() === '') return undefined;
  try {
    const value: unknown = fromJson(text);
    if (isObject(value)) return value;
  } catch {
    // Reported below, in the same words.
  }
  throw new Error(`The ${name} must be a JSON object.`);
}

export function AuditForm({ initial }: { initial: AuditChoices }): VNode {
  const [store, setStore] = useDraft('audit store', '', { given: initial.store });
  const place = `audit ${initial.store}`;
  const [query, setQuery] = useDraft(`${place} query`, '', { given: initial.query });
  const [item, setItem] = useDraft(`${place} item`, '', { given: initial.item });
  const [codes, setCodes] = useDraft(`${place} codes`, '', { given: initial.codes });
  const [version, setVersion] = useDraft(`${place} version`, '', { given: initial.version });
  const [deep, setDeep] = useDraft(`${place} deep`, false, { given: initial.deep ? true : undefined });
  const [hasOptions] = useState(Boolean(query || item || codes || version || deep));
  const [sandbox, setSandbox] = useState(false);
  const [declined, setDeclined] = useState('');
  const [client, setClient] = useState('');
  const [buys, setBuys] = useState(false);
  const [payment, setPayment] = useState('');

  const start = useAction(async () => {
    const purchase = buys ? { allow_purchase: true, payment: readObject(payment, 'payment instrument') } : {};
    const tests = buys && sandbox ? { sandbox, declined_payment: readObject(declined, 'declined payment') } : {};
    // The API names what is wrong with its members.
    const oauth_client = readObject(client, 'OAuth client') as AuditInput['oauth_client'];
    const body = `The audit will pay for ${sandbox ? 'as many orders as its rules need' : 'one item'}. At a live store that is real money.`;
    if (buys && !(await confirm({ title: 'Place a real order?', body, action: 'Audit and order' }))) return;
    const typed = {
      store: store.trim(),
      query: query.trim(),
      item: item.trim(),
      codes: codes.trim(),
      version: version.trim(),
    };
    await startAudit({ ...typed, deep: deep ? '1' : undefined }, { ...purchase, ...tests, oauth_client });
  });

  return (
    <Form onSubmit={start.run} label="New audit" class="stack card pad">
      <StorePicker value={store} onValue={setStore} />
      <div>
        <Fold summary="Options" open={hasOptions}>
          <div class="stack">
            <div class="columns">
              <TextField
                label="Search for"
                hint="Tried before the built-in words."
                value={query}
                onValue={setQuery}
                maxLength={256}
              />
              <TextField label="Item id" hint="For a store with no catalog." value={item} onValue={setItem} mono />
            </div>
            <div class="columns">
              <TextField
                label="Discount codes"
                hint="Codes that should work, separated by commas."
                value={codes}
                onValue={setCodes}
                mono
              />
              <TextField
                label="UCP version"
                hint="One that the store offers, such as 2026-04-08."
                value={version}
                onValue={setVersion}
                mono
              />
            </div>
            <TextField
              label="OAuth client"
              hint="As JSON: the client_id, redirect_uri and any client_secret of a client that a local store or a sandbox knows."
              value={client}
              onValue={setClient}
              autocomplete="off"
              mono
            />
            <Checkbox
              label="Deep audit"
              hint="Reads the whole catalog. At a local store or a sandbox, also tries random sequences of calls."
              checked={deep}
              onValue={setDeep}
            />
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
            {buys && (
              <Checkbox
                label="This is a sandbox"
                hint="The store takes test payments, so the audit may place many orders and try bad ones."
                checked={sandbox}
                onValue={setSandbox}
              />
            )}
            {buys && sandbox && (
              <TextField
                label="Declined payment"
                hint="As JSON: an instrument that the store should decline."
                value={declined}
                onValue={setDeclined}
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
        <span class="muted small">
          By default a public store gets at most 100 requests. The audit cancels the carts and checkouts that it opens.
        </span>
      </div>
    </Form>
  );
}
