import { stringify } from 'yaml';
import { shellQuote } from '../workers/core/http/curl.ts';
import { BASELINE_FILE } from './baseline.ts';
import { parseHeaders } from './input.ts';

export const TESTS_FOLDER = 'ucp-tests';

const SECRET_OPTIONS = ['payment', 'declined-payment', 'oauth-client'];

/** The project's file, with a variable in place of each secret. */
export function configText(
  store: string,
  { header, ...values }: Record<string, unknown>,
): { text: string; secrets: string[] } {
  const secrets: string[] = [];
  const variable = (name: string): string => {
    secrets.push(`CARTWRIGHT_${name.toUpperCase().replace(/\W/g, '_')}`);
    return `\${${secrets.at(-1)}}`;
  };
  const isFile = (value: unknown): boolean => `${value}`.startsWith('@');
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  const headers = Object.keys(parseHeaders(header as string[] | undefined));
  const config = {
    store: /[@?]/.test(store) ? variable('store') : store,
    ...Object.fromEntries(
      given.map(([name, value]) => [name, SECRET_OPTIONS.includes(name) && !isFile(value) ? variable(name) : value]),
    ),
    ...(headers.length > 0 && { header: Object.fromEntries(headers.map((name) => [name, variable(name)])) }),
    baseline: BASELINE_FILE,
    tests: TESTS_FOLDER,
  };
  const about = `# The options of \`cartwright audit\` and \`cartwright test\`, by their long names. \${NAME} is read from the environment.`;
  return { text: `${about}\n${stringify(config)}`, secrets };
}

export function workflowText(profileUrl: string, secrets: readonly string[]): string {
  // GitHub would evaluate a dollar sign's braces, and the address may have come from a redirect.
  const profile = shellQuote(profileUrl.replace(/[?#].*/, '').replace(/[${}]/g, encodeURIComponent));
  const gate = (command: string): object => ({
    if: 'success() || failure()',
    run: `npx --no cartwright ${command} --format github`,
  });
  const steps = [
    { uses: 'actions/checkout@v5' },
    { uses: 'actions/setup-node@v5', with: { 'node-version': 22 } },
    { run: 'npm ci' },
    { name: 'Start the store (change this to suit it)', run: 'npm start &' },
    {
      name: 'Wait for its profile',
      run: `curl --silent --output /dev/null --retry 60 --retry-delay 1 --retry-all-errors ${profile}`,
    },
    gate('audit'),
    gate('test'),
  ];
  const env = secrets.length > 0 && {
    env: Object.fromEntries(secrets.map((name) => [name, `\${{ secrets.${name} }}`])),
  };
  const jobs = { ucp: { 'runs-on': 'ubuntu-latest', ...env, steps } };
  return stringify({ name: 'UCP', on: ['pull_request'], permissions: { contents: 'read' }, jobs }, { lineWidth: 0 });
}
