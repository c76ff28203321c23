import type { Connection, ModelChoice, Provider } from '../../workers/contract/runs.ts';
import { PROVIDERS } from '../../workers/core/agent/providers/addresses.ts';
import { asObject, asString, tryParse } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { recall, remember } from '../lib/storage.ts';

/** One model on one connection, as the form holds it. */
export interface Contender {
  provider: Provider | 'scripted';
  name: string;
  baseUrl: string;
  apiKey: string;
  connection: Connection;
}

const SCRIPT: Contender = { provider: 'scripted', name: '', baseUrl: '', apiKey: '', connection: 'auto' };

/** A provider with the model and address last used with it. A key never follows to another provider. */
export function withProvider({ connection }: Contender, provider: Contender['provider']): Contender {
  const last = asObject(tryParse(recall(`model.${provider}`)));
  return { provider, connection, name: asString(last.name) ?? '', baseUrl: asString(last.baseUrl) ?? '', apiKey: '' };
}

export function lastContender(): Contender {
  const provider = recall('model') ?? '';
  return Object.hasOwn(PROVIDERS, provider) ? withProvider(SCRIPT, provider as Provider) : SCRIPT;
}

/** Keys are not kept in the browser. */
export function rememberContender({ provider, name, baseUrl }: Contender): void {
  remember('model', provider);
  if (provider !== 'scripted') remember(`model.${provider}`, toJson({ name, baseUrl }));
}

export function toRequest(contender: Contender): { model: ModelChoice; connection: Connection } {
  const { provider, name, baseUrl, apiKey, connection } = contender;
  if (provider === 'scripted') return { model: provider, connection };
  const model = { provider, name, base_url: baseUrl.trim() || undefined, api_key: apiKey.trim() || undefined };
  return { model, connection };
}
