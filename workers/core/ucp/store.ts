import type { Capability, PromptVariant } from '../../contract/discover.ts';
import type { Version } from './versions.ts';

/** What discovery leaves for listing and calling. Plain data, so that it can be cached. */
export interface Store {
  /** The host, with its port if it has one. Holds and fallbacks are filed under it. */
  merchant: string;
  /** The negotiated version. */
  version: Version;
  /** The address of our platform profile for that version, to name in each request. */
  profileUrl: string;
  /** The absolute endpoints that we can connect to, in the profile's order. */
  endpoints: { service: string; transport: 'mcp' | 'rest'; url: string }[];
  capabilities: Capability[];
  promptVariant: PromptVariant;
  paymentHandlers: { id: string; name: string; config: unknown }[];
}
