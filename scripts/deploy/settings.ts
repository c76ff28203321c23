import { generateSecrets } from '../../cli/serve/secrets.ts';
import { SETTING_NAMES, settingsOf } from '../../workers/runtime/settings.ts';
import type { Resources } from './resources.ts';

const SECRET_NAME = /_(SECRET|TOKEN|KEY)$/;
const LAUNCHER_ONLY = /^CARTWRIGHT_(MODE|LOCAL_.*|BROWSER_MISSING|STARTED_AT)$/;

export interface Variables {
  plain: Record<string, string>;
  /** Only those to upload. The Worker keeps the ones that it has. */
  secret: Record<string, string>;
}

/** The deployed Worker's settings: the operator's, its two origins, and whichever secrets it still lacks. */
export function deployedVariables(env: NodeJS.ProcessEnv, resources: Resources): Variables {
  const given = SETTING_NAMES.filter((name) => env[name] && !LAUNCHER_ONLY.test(name)).map((name) => [name, env[name]]);
  const generated = generateSecrets();
  const all: Record<string, string> = {
    CARTWRIGHT_MODE: 'hosted',
    CARTWRIGHT_ORIGIN: resources.pagesOrigin,
    CARTWRIGHT_STORES_ORIGIN: resources.workerOrigin,
    ...generated,
    ...Object.fromEntries(given),
  };
  settingsOf(all);
  const variables: Variables = { plain: {}, secret: {} };
  for (const [name, value] of Object.entries(all)) {
    // A new CARTWRIGHT_SECRET would lock every stored credential, so not even a given one replaces it.
    const kept = resources.secretNames.includes(name) && (name === 'CARTWRIGHT_SECRET' || !env[name]);
    if (!kept) variables[SECRET_NAME.test(name) ? 'secret' : 'plain'][name] = value;
  }
  return variables;
}
