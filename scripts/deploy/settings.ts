import { generateSecrets } from '../../cli/serve/secrets.ts';
import { rateLimitsFor, type WorkerConfig } from '../../cli/serve/worker-config.ts';
import { SETTING_NAMES, settingsOf } from '../../workers/runtime/settings.ts';
import { deployError } from './cloudflare.ts';
import type { Resources } from './resources.ts';

const SECRET_NAME = /_(SECRET|TOKEN|KEY)$/;
const LAUNCHER_ONLY = /^CARTWRIGHT_(MODE|LOCAL_.*|BROWSER_MISSING|STARTED_AT)$/;
/** An origin that Cloudflare gave out is looked up each time, since the account's subdomain can be renamed. */
const ASSIGNED_ORIGIN = /^https:\/\/[^/]+\.(pages|workers)\.dev$/;

/** What the operator asks of one deployment. A setting that is in neither `env` nor `unset` stays as it is. */
export interface RequestedSettings {
  config: WorkerConfig;
  env: NodeJS.ProcessEnv;
  unset: string[];
}

export interface Variables {
  /** All of them: an upload drops any that it leaves out. */
  plain: Record<string, string>;
  /** Only those to upload. The Worker keeps the ones that it has. */
  secret: Record<string, string>;
  ratelimits: WorkerConfig['ratelimits'];
  keptNames: string[];
  generatedNames: string[];
  secretsToDelete: string[];
}

/** The Worker's settings: those given, else those that it has, else its two origins and new secrets. */
export function deployedVariables(requested: RequestedSettings, resources: Resources): Variables {
  const { config, env, unset } = requested;
  const rateNames = config.ratelimits.map(({ name }) => `CARTWRIGHT_${name}`);
  const names = [...SETTING_NAMES.filter((name) => !LAUNCHER_ONLY.test(name)), ...rateNames];
  const given = pick(env, names);
  for (const name of unset) checkUnset(name, names, given);
  const unmentioned = names.filter((name) => !given[name] && !unset.includes(name));
  const kept = pick(currentSettings(config, resources), unmentioned);
  const generated = generateSecrets();
  const all: Record<string, string> = {
    CARTWRIGHT_MODE: 'hosted',
    CARTWRIGHT_ORIGIN: resources.pagesOrigin,
    CARTWRIGHT_STORES_ORIGIN: resources.workerOrigin,
    ...generated,
    ...kept,
    ...given,
  };
  settingsOf(all);

  // A new CARTWRIGHT_SECRET would lock every stored credential, so not even a given one replaces it.
  const keptSecrets = resources.secretNames.filter(
    (name) => name === 'CARTWRIGHT_SECRET' || unmentioned.includes(name),
  );
  const uploaded = Object.keys(all).filter((name) => !keptSecrets.includes(name));
  const secretNames = uploaded.filter((name) => SECRET_NAME.test(name));
  const plainNames = uploaded.filter((name) => !SECRET_NAME.test(name));
  return {
    plain: pick(all, plainNames),
    secret: pick(all, secretNames),
    ratelimits: rateLimitsFor(config, all, true),
    keptNames: [...Object.keys(kept), ...keptSecrets.filter((name) => !(name in generated))],
    generatedNames: secretNames.filter((name) => !given[name] && !kept[name]),
    secretsToDelete: resources.secretNames.filter((name) => unset.includes(name) && !uploaded.includes(name)),
  };
}

/** A blank value counts as none, because CI gives one for a secret that it lacks. */
function pick(source: NodeJS.ProcessEnv, names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (source[name]?.trim() ? [[name, source[name]]] : [])));
}

function checkUnset(name: string, names: string[], given: Record<string, string>): void {
  if (!names.includes(name)) throw deployError(`--unset ${name}: a deployment has no such setting.`);
  if (name === 'CARTWRIGHT_SECRET') throw deployError(`--unset ${name}: stored credentials would no longer open.`);
  if (given[name]) throw deployError(`--unset ${name}: it is also set, in deploy.env or the environment.`);
}

/** The Worker's readable settings, less those that only repeat a default. */
function currentSettings(config: WorkerConfig, { bindings }: Resources): Record<string, string> {
  const rates = config.ratelimits.flatMap(({ name, simple }) => {
    const limit = bindings.find((binding) => binding.name === name)?.simple?.limit;
    return limit === undefined || limit === simple.limit ? [] : [[`CARTWRIGHT_${name}`, String(limit)]];
  });
  const variables = bindings.flatMap(({ name, text, json }) => {
    const value = String(text ?? json ?? '');
    return name.endsWith('_ORIGIN') && ASSIGNED_ORIGIN.test(value) ? [] : [[name, value]];
  });
  return Object.fromEntries([...rates, ...variables]);
}
