import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useDraft } from '../lib/drafts.ts';
import { classes } from '../lib/format.ts';
import { useShortcut } from '../lib/shortcuts.ts';
import { Button } from '../ui/button.tsx';
import { Field, Form } from '../ui/field.tsx';
import { StoreSuggestions } from '../ui/store-picker.tsx';
import { headersTyped, keepHeaders, parseHeaders } from './headers.ts';
import { looksLikeEndpoint } from './target.ts';
import './connect-form.css';

export type AddressKind = 'store' | 'mcp' | 'rest';

interface ConnectProps {
  address?: string;
  kind?: AddressKind;
  onConnect: (address: string, kind: AddressKind) => void;
  large?: boolean;
  children?: ComponentChildren;
}

export function ConnectForm({
  address: connected = '',
  kind: connectedKind,
  onConnect,
  large,
  children,
}: ConnectProps): VNode {
  const [address, setAddress] = useDraft(large ? 'first address' : 'address', '', { given: connected });
  const [chosenKind, setKind] = useState<AddressKind>();
  const [typedHeaders, setHeaders] = useDraft<string | null>(`headers ${connected}`, null, { secret: true });
  const [headersOpen, setHeadersOpen] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  useShortcut('mod+k', 'Go to the address', () => input.current?.select());

  const guessedKind = looksLikeEndpoint(address) ? 'mcp' : 'store';
  const kind = chosenKind ?? (address === connected ? connectedKind : undefined) ?? guessedKind;
  const headerText = typedHeaders ?? headersTyped(address.trim());
  const { headers, error } = parseHeaders(headerText);
  const headerCount = Object.keys(headers).length;

  function connect(): void {
    setHeadersOpen(error !== undefined);
    if (error || !address.trim()) return;
    keepHeaders(address.trim(), headerText);
    setHeaders(undefined);
    setAddress(undefined);
    onConnect(address.trim(), kind);
  }

  return (
    <Form class={classes('connect', large && 'large')} label="Connect to a store" onSubmit={connect}>
      <div class="connect-address">
        <select
          aria-label="Kind of address"
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value as AddressKind)}
        >
          <option value="store">Store</option>
          <option value="mcp">MCP endpoint</option>
          <option value="rest">REST endpoint</option>
        </select>
        <input
          ref={input}
          class="mono"
          aria-label="Domain or endpoint"
          list="offered-stores"
          placeholder={kind === 'store' ? 'shop.example.com or localhost:3000' : `https://shop.example.com/ucp/${kind}`}
          required
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          value={address}
          onInput={(event) => setAddress(event.currentTarget.value)}
        />
        <StoreSuggestions id="offered-stores" />
      </div>
      <Button type="submit" variant={large ? 'primary' : undefined}>
        Connect
      </Button>
      <Button variant="quiet" icon="key" aria-expanded={headersOpen} onClick={() => setHeadersOpen(!headersOpen)}>
        Headers{headerCount > 0 && ` (${headerCount})`}
      </Button>
      {children}
      {headersOpen && (
        <div class="connect-headers">
          <Field
            label="Extra headers"
            hint="One on each line. They apply once you connect, go to this address only, are masked in the timeline, and are forgotten with this tab."
            error={error}
          >
            {(control) => (
              <textarea
                {...control}
                class="mono"
                rows={2}
                placeholder="Authorization: Bearer …"
                spellcheck={false}
                value={headerText}
                onInput={(event) => setHeaders(event.currentTarget.value)}
              />
            )}
          </Field>
        </div>
      )}
    </Form>
  );
}
