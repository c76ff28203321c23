import type { LanguageModel } from 'ai';
import { type ModelAccess, PROVIDERS } from './addresses.ts';
import { withNumberedCalls } from './number-calls.ts';

/** The AI SDK's interface to one model. The loop is ours, since it has to outlive a restart. */
export type Client = Extract<LanguageModel, { specificationVersion: 'v4' }>;
export type ClientRequest = Parameters<Client['doStream']>[0];

const WORKERS_AI_ADDRESS = /^https:\/\/api\.cloudflare\.com\/client\/v4\/accounts\/[^/]+\/ai/;

/** Loads only the provider that is asked for. */
export async function createClient(access: ModelAccess, fetch: typeof globalThis.fetch): Promise<Client> {
  const { provider, name, baseUrl: baseURL, apiKey = '' } = access;
  const settings = { baseURL, apiKey, fetch };
  switch (provider) {
    case 'openai': {
      const openai = (await import('@ai-sdk/openai')).createOpenAI(settings);
      // Gateways and proxies all speak Chat Completions, and few speak Responses.
      return baseURL === PROVIDERS.openai.baseUrl ? openai.responses(name) : openai.chat(name);
    }
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(name);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogle(settings)(name);
    case 'openrouter':
      return (await import('@openrouter/ai-sdk-provider'))
        .createOpenRouter({ ...settings, compatibility: 'strict' })
        .chat(name);
    case 'workers-ai': {
      // This client has no setting for its address.
      const redirected: typeof fetch = (url, init) =>
        fetch(
          String(url).replace(WORKERS_AI_ADDRESS, () => baseURL),
          init,
        ).then(withNumberedCalls);
      return (await import('workers-ai-provider'))
        .createWorkersAI({ accountId: '-', apiKey, fetch: redirected })
        .chat(name);
    }
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, name: 'compatible', includeUsage: true }).chatModel(name);
    }
  }
}

export function requestSettings({ provider }: ModelAccess, secondAttempt: boolean): Partial<ClientRequest> {
  // The others default to the model's own maximum; Workers AI to 256 tokens.
  if (provider === 'workers-ai') return { maxOutputTokens: secondAttempt ? 4096 : 2048 };
  // The conversation is sent whole each time, so OpenAI need not keep it.
  return provider === 'openai' ? { providerOptions: { openai: { store: false } } } : {};
}
