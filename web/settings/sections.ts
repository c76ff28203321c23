import type { FunctionComponent } from 'preact';
import { ModelKeysSection } from '../agent/model-keys-section.tsx';
import { ConnectionsSection } from '../connect/connections-section.tsx';
import { AccountSection } from './account-section.tsx';
import { BuyerSection } from './buyer-section.tsx';
import { TokensSection } from './tokens-section.tsx';
import { UsageSection } from './usage-section.tsx';
import { WorkspaceSection } from './workspace-section.tsx';

interface Section {
  /** Its address is /settings/ID. */
  id: string;
  label: string;
  /** One or more `Card`s. */
  component: FunctionComponent;
  hostedOnly?: boolean;
  /** Otherwise a guest is asked to sign up in its place. */
  forGuests?: boolean;
}

export const SECTIONS: readonly Section[] = [
  { id: 'buyer', label: 'Buyer context', component: BuyerSection },
  { id: 'tokens', label: 'API tokens', component: TokensSection },
  { id: 'connections', label: 'Store connections', component: ConnectionsSection },
  { id: 'model-keys', label: 'Model keys', component: ModelKeysSection },
  { id: 'usage', label: "Today's usage", component: UsageSection, forGuests: true },
  { id: 'workspace', label: 'Workspace', component: WorkspaceSection, hostedOnly: true },
  { id: 'account', label: 'Account', component: AccountSection, hostedOnly: true },
];
