import type { VNode } from 'preact';
import { useTitle } from '../lib/navigation.ts';
import { Wheel } from '../ui/icon.tsx';
import { StorePills } from '../ui/store-picker.tsx';
import { BrokenShops } from './broken-shops.tsx';
import { type AddressKind, ConnectForm } from './connect-form.tsx';
import { ProfileInput } from './profile-input.tsx';
import './welcome.css';

interface WelcomeProps {
  onConnect: (address: string, kind: AddressKind) => void;
  onProfile: (text: string) => Promise<void>;
}

export function Welcome({ onConnect, onProfile }: WelcomeProps): VNode {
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
        <ProfileInput onProfile={onProfile} />
      </div>
    </div>
  );
}
