import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../paths.ts';
import { type Account, deployError, openAccount } from './cloudflare.ts';

const WRANGLER = join(root, 'node_modules', 'wrangler', 'bin', 'wrangler.js');

export function wrangler(args: string[]): void {
  const { status } = spawnSync(process.execPath, [WRANGLER, ...args], { cwd: root, stdio: 'inherit' });
  if (status !== 0) throw deployError(`"wrangler ${args.slice(0, 3).join(' ')}" failed; its reason is above.`);
}

function askWrangler<Answer>(args: string[]): Answer | undefined {
  const { status, stdout } = spawnSync(process.execPath, [WRANGLER, ...args, '--json'], {
    cwd: root,
    encoding: 'utf8',
  });
  return status === 0 ? JSON.parse(stdout) : undefined;
}

/** Uses wrangler's own login, or CLOUDFLARE_API_TOKEN, and opens its login page when there is neither. */
export function logIn(): Account {
  type Identity = { accounts: { id: string; name: string }[] };
  let identity = askWrangler<Identity>(['whoami']);
  if (!identity && process.stdin.isTTY) {
    wrangler(['login']);
    identity = askWrangler<Identity>(['whoami']);
  }
  const auth = identity && askWrangler<{ token?: string; key?: string; email?: string }>(['auth', 'token']);
  if (!identity || !auth)
    throw deployError('You are not logged in to Cloudflare. Run this in a terminal, or set CLOUDFLARE_API_TOKEN.');

  const id =
    process.env.CLOUDFLARE_ACCOUNT_ID ?? (identity.accounts.length === 1 ? identity.accounts[0]?.id : undefined);
  if (!id) {
    const choices = identity.accounts.map((account) => `${account.id} (${account.name})`).join(', ');
    throw deployError(`Set CLOUDFLARE_ACCOUNT_ID to the account to deploy to: ${choices}.`);
  }
  process.env.CLOUDFLARE_ACCOUNT_ID = id;
  const credentials: Record<string, string> = auth.token
    ? { authorization: `Bearer ${auth.token}` }
    : { 'x-auth-key': auth.key ?? '', 'x-auth-email': auth.email ?? '' };
  return openAccount(
    `${process.env.CLOUDFLARE_API_BASE_URL ?? 'https://api.cloudflare.com/client/v4'}/accounts/${id}`,
    credentials,
  );
}
