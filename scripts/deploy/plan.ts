import type { WorkerConfig } from '../../cli/serve/worker-config.ts';
import { type Account, deployError } from './cloudflare.ts';

/** "CPU limits are not supported for the Free plan." */
const FREE_PLAN = '(100328)';

/**
 * Wrangler's login may not read the account's subscriptions, so this uploads an empty Worker with our limits, which
 * only Workers Paid accepts, and deletes it.
 */
export async function checkPlan(account: Account, { name, compatibility_date, limits }: WorkerConfig): Promise<void> {
  const path = `/workers/scripts/${name}-plan-check`;
  const form = new FormData();
  form.set('metadata', JSON.stringify({ main_module: 'index.js', compatibility_date, limits }));
  const script = 'export default { fetch: () => new Response(null, { status: 404 }) };';
  form.set('index.js', new File([script], 'index.js', { type: 'application/javascript+module' }));
  await account.send('PUT', path, form).catch((error: Error) => {
    if (!error.message.includes(FREE_PLAN)) throw error;
    throw deployError(
      'This account is on Workers Free, which cannot hold an audit: it allows 50 requests to a store at a time, and an audit makes 100 or more. Nothing was changed. Switch to Workers Paid in the dashboard, or run Cartwright on your own machine with `npm start`.',
    );
  });
  await account.send('DELETE', path);
}
