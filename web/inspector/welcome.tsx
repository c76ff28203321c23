import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useTitle } from '../lib/navigation.ts';
import { useOfferedStores } from '../lib/stores.ts';
import { Wheel } from '../ui/icon.tsx';
import { StorePills } from '../ui/store-picker.tsx';
import { type AddressKind, ConnectForm } from './connect-form.tsx';
import { ManifestInput } from './manifest-input.tsx';
import './welcome.css';

/** One for each layer, so that the first few show how differently a store can fail. */
const FEATURED_FAULTS = [
  'bot-wall',
  'manifest-invalid',
  'mcp-down',
  'vague-tools',
  'rest-fallback',
  'internal-error',
  'short-expiry',
  'members-only',
];

function BrokenShops({ onPick }: { onPick: (domain: string) => void }): VNode {
  const { broken } = useOfferedStores();
  const [all, setAll] = useState(false);
  const featured = broken.filter(({ fault }) => FEATURED_FAULTS.includes(fault ?? ''));
  return (
    <div class="row">
      {(all ? broken : featured).map(({ domain, fault, title }) => (
        <button key={domain} type="button" class="pill mono" title={title} onClick={() => onPick(domain)}>
          {fault}
        </button>
      ))}
      {broken.length > featured.length && (
        <button type="button" class="json-more" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? 'Fewer' : `All ${broken.length}`}
        </button>
      )}
    </div>
  );
}

interface WelcomeProps {
  onConnect: (address: string, kind: AddressKind) => void;
  onManifest: (text: string) => Promise<void>;
}

export function Welcome({ onConnect, onManifest }: WelcomeProps): VNode {
  useTitle('Inspector');
  const pick = (domain: string): void => onConnect(domain, 'store');
  return (
    <div class="welcome">
      <header>
        <div>
          <h1>Can an agent buy here?</h1>
          <p>
            Connect to a store that speaks the Universal Commerce Protocol. See what an agent sees, call its tools, and
            learn what to fix.
          </p>
        </div>
        <Wheel />
      </header>
      <ConnectForm large onConnect={onConnect} />
      <div class="welcome-ways">
        <h2>Try a store</h2>
        <div class="row">
          <StorePills onPick={pick} />
        </div>
        <h2>See one fail</h2>
        <BrokenShops onPick={pick} />
        <h2>Not live yet</h2>
        <ManifestInput onManifest={onManifest} />
      </div>
    </div>
  );
}
