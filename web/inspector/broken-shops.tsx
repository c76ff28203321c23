import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { href } from '../lib/navigation.ts';
import { type OfferedStore, useOfferedStores } from '../lib/stores.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Prose } from '../ui/notice.tsx';
import { Empty } from '../ui/states.tsx';

/** One for each layer, so that the first few show how differently a store can fail. */
const FEATURED = [
  'bot-wall',
  'manifest-invalid',
  'mcp-down',
  'vague-tools',
  'rest-fallback',
  'internal-error',
  'short-expiry',
  'members-only',
];

function Directory({ shops }: { shops: readonly OfferedStore[] }): VNode {
  const [search, setSearch] = useState('');
  const wanted = search.trim().toLowerCase();
  const shown = shops.filter(({ fault, title, expect }) =>
    `${fault} ${title} ${expect}`.toLowerCase().includes(wanted),
  );
  return (
    <>
      <input
        type="search"
        aria-label="Search the broken shops"
        placeholder="Search by symptom, failure code or rule"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="card broken-shops">
        {shown.length === 0 && <Empty title="No shop is broken in that way" />}
        {shown.map(({ domain, fault, title }) => (
          <a key={domain} href={href('/', { store: domain })}>
            <code>{fault}</code>
            <span>
              <Prose text={title ?? ''} />
            </span>
          </a>
        ))}
      </div>
    </>
  );
}

export function BrokenShops({ onPick }: { onPick: (domain: string) => void }): VNode {
  const { broken } = useOfferedStores();
  const [browsing, setBrowsing] = useState(false);
  return (
    <div class="row">
      {broken
        .filter(({ fault }) => FEATURED.includes(fault ?? ''))
        .map(({ domain, fault, title }) => (
          <button key={domain} type="button" class="pill mono" title={title} onClick={() => onPick(domain)}>
            {fault}
          </button>
        ))}
      {broken.length > 0 && (
        <button type="button" class="text-button" onClick={() => setBrowsing(true)}>
          All {broken.length}
        </button>
      )}
      {browsing && (
        <Dialog title="Shops that are broken on purpose" wide onClose={() => setBrowsing(false)}>
          <Directory shops={broken} />
        </Dialog>
      )}
    </div>
  );
}
