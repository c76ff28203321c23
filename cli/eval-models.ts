import { type ModelChoice, type Provider, providerSchema, runInputSchema } from '../workers/contract/runs.ts';
import { type ModelAccess, PROVIDERS } from '../workers/core/agent/providers/addresses.ts';
import { readBaseUrl } from '../workers/core/agent/providers/base-url.ts';
import { nameOf } from '../workers/core/evals/plan.ts';
import { nearMiss } from '../workers/core/near-miss.ts';
import { clip } from '../workers/core/text.ts';
import { usageError } from './command.ts';

/** The first that is set wins. A server that only imitates OpenAI is never sent OpenAI's key. */
const KEY_VARIABLES: Record<Provider, string[]> = {
  openai: ['OPENAI_API_KEY'],
  anthropic: ['ANTHROPIC_API_KEY'],
  google: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  openrouter: ['OPENROUTER_API_KEY'],
  'workers-ai': ['CLOUDFLARE_API_TOKEN'],
  'openai-compatible': ['OPENAI_COMPATIBLE_API_KEY'],
};

function readProvider(option: string, typed: string): Provider {
  const { options } = providerSchema;
  const provider = options.find((each) => each === typed.trim().toLowerCase());
  if (provider) return provider;
  const near = nearMiss(typed, options);
  const advice = near ? `Did you mean ${near}?` : `The providers are ${options.join(', ')}.`;
  throw usageError(`${option}: There is no provider "${clip(typed, 40)}". ${advice}`);
}

function readModel(typed: string): ModelChoice {
  if (typed.trim().toLowerCase() === 'scripted') return 'scripted';
  // A name may have colons of its own, as in qwen3:8b.
  const [, provider, name] = /^([^:]+):\s*(\S.*)$/.exec(typed.trim()) ?? [];
  if (!provider || !name) throw usageError(`--model takes scripted or PROVIDER:NAME, not "${clip(typed, 80)}".`);
  return { provider: readProvider('--model', provider), name };
}

/** A bare address is for the providers that have none of their own, if there are any, and otherwise for all. */
export function readModels(typed: readonly string[], addresses: readonly string[] = []): ModelChoice[] {
  const models = [...new Map(typed.map(readModel).map((model) => [nameOf(model), model])).values()];
  const providers = models.flatMap((model) => (model === 'scripted' ? [] : model.provider));
  const unaddressed = providers.filter((provider) => !PROVIDERS[provider].baseUrl);
  const urls = new Map<Provider, string>();
  for (const address of addresses) {
    const [, named, url = address] = /^([\w-]+)=(.*)$/.exec(address.trim()) ?? [];
    const meant = named ? [readProvider('--base-url', named)] : unaddressed.length > 0 ? unaddressed : providers;
    if (!meant.some((provider) => providers.includes(provider)))
      throw usageError(`--base-url is for ${meant[0] ?? 'a provider'}, and no --model names ${named ? 'it' : 'one'}.`);
    for (const provider of new Set(meant)) {
      if (urls.has(provider))
        throw usageError(`--base-url gives ${provider} two addresses. Write each as PROVIDER=URL.`);
      urls.set(provider, url);
    }
  }
  return models.map((model) =>
    model === 'scripted'
      ? model
      : { ...model, base_url: readBaseUrl('local', model.provider, urls.get(model.provider), '--base-url') },
  );
}

/** Completes each model from the environment, and refuses before any trial if a key is missing. */
export function accessToModels(models: readonly ModelChoice[]): Map<string, ModelAccess> {
  const access = new Map<string, ModelAccess>();
  for (const model of models) {
    if (model === 'scripted') continue;
    const { provider, name, base_url } = model;
    const variables = KEY_VARIABLES[provider];
    const variable = variables.find((each) => process.env[each]?.trim());
    const apiKey = model.api_key ?? (variable && process.env[variable]?.trim());
    if (!apiKey && PROVIDERS[provider].needsKey) throw usageError(`${nameOf(model)} needs a key. Set ${variables[0]}.`);
    if (!runInputSchema.shape.model.safeParse({ provider, name, api_key: apiKey }).success)
      throw usageError(`${variable} is not a key, which is one word of ASCII text.`);
    const baseUrl = readBaseUrl('local', provider, base_url, 'base_url');
    access.set(nameOf(model), { provider, name, baseUrl, apiKey });
  }
  return access;
}
