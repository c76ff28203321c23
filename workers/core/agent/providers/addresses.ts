import type { Provider } from '../../../contract/runs.ts';

/** A model, with everything needed to ask it. */
export interface ModelAccess {
  provider: Provider;
  name: string;
  baseUrl: string;
  apiKey?: string;
}

interface ProviderFacts {
  title: string;
  /** Null where each account or server has its own. */
  baseUrl: string | null;
  /** What such an address looks like. */
  exampleUrl?: string;
  needsKey: boolean;
}

export const PROVIDERS: Record<Provider, ProviderFacts> = {
  openai: { title: 'OpenAI', baseUrl: 'https://api.openai.com/v1', needsKey: true },
  anthropic: { title: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1', needsKey: true },
  google: { title: 'Google', baseUrl: 'https://generativelanguage.googleapis.com/v1beta', needsKey: true },
  openrouter: { title: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', needsKey: true },
  'workers-ai': {
    title: 'Workers AI',
    baseUrl: null,
    exampleUrl: 'https://api.cloudflare.com/client/v4/accounts/ACCOUNT_ID/ai',
    needsKey: true,
  },
  'openai-compatible': {
    title: 'OpenAI-compatible',
    baseUrl: null,
    exampleUrl: 'http://localhost:11434/v1',
    needsKey: false,
  },
};
