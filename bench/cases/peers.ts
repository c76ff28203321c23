import { execFile, execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dist } from '../../scripts/paths.ts';
import { startTestStore } from '../../test/support/test-store.ts';
import { check, SEARCH, STORE_DELAY_MS } from '../api.ts';
import { interleave, type Row, ratioRow } from '../measure.ts';

const PEERS = ['@modelcontextprotocol/inspector@2.12.0', '@shopify/ucp-cli@0.9.0'];

/** These keep the peers off the network, and let the second talk to loopback. */
const PEER_SETTINGS = {
  NO_UPDATE_NOTIFIER: '1',
  UCP_TEST_ALLOW_INSECURE_LOCALHOST: 'true',
  MCP_INSPECTOR_SECRET_STORE: 'memory',
  MCP_AUTO_OPEN_ENABLED: 'false',
};

/** Outside the project, so that they are none of its dependencies. */
function installPeers(): (command: string) => string {
  const folder = join(tmpdir(), 'cartwright-bench-peers');
  const bin = join(folder, 'node_modules', '.bin');
  if (!existsSync(join(bin, 'ucp'))) {
    mkdirSync(folder, { recursive: true });
    execSync(`npm install --prefix . --ignore-scripts --loglevel=error ${PEERS.join(' ')}`, {
      cwd: folder,
      stdio: ['ignore', 2, 2],
    });
  }
  return (command) => realpathSync(join(bin, command));
}

export default async function run(): Promise<Row[]> {
  const peer = installPeers();
  const homes = mkdtempSync(join(tmpdir(), 'cartwright-bench-homes-'));
  const store = await startTestStore({ delayMs: STORE_DELAY_MS });

  /** A whole process with an empty home folder, so that nothing is cached. */
  const cold =
    (answer: RegExp, ...args: string[]) =>
    async (): Promise<void> => {
      const env = { PATH: process.env.PATH, HOME: mkdtempSync(join(homes, 'home-')), ...PEER_SETTINGS };
      const { stdout } = await promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 24 });
      check(answer.test(stdout), `${args.join(' ')} printed ${stdout.slice(0, 200)}`);
    };
  const ours = join(dist, 'cli', 'main.js');
  const inspector = [peer('mcp-inspector'), '--cli', `${store.url}/mcp`, '--transport', 'http', '--method'];
  const business = ['--business', store.url, '--format', 'json'];
  const args = JSON.stringify(SEARCH.arguments);
  const [tools, roses] = [/create_checkout/, /Red Roses/i];

  try {
    // The Inspector is given the endpoint, and ucp-cli the store, so each is matched on its own job.
    const ms = await interleave(
      {
        toolsAtEndpoint: cold(tools, ours, 'tools', '--endpoint', `${store.url}/mcp`, '--json'),
        inspectorTools: cold(tools, ...inspector, 'tools/list'),
        callAtEndpoint: cold(
          roses,
          ours,
          'call',
          '--endpoint',
          `${store.url}/mcp`,
          SEARCH.tool,
          '--args',
          args,
          '--json',
        ),
        inspectorCall: cold(roses, ...inspector, 'tools/call', '--tool-name', SEARCH.tool, '--tool-args-json', args),
        tools: cold(tools, ours, 'tools', store.url, '--json'),
        ucpTools: cold(tools, peer('ucp'), 'discover', ...business),
        call: cold(roses, ours, 'call', store.url, SEARCH.tool, '--args', args, '--json'),
        ucpCall: cold(roses, peer('ucp'), 'catalog', 'search', '--set', '/query=rose', ...business),
      },
      { rounds: 11, warmUp: 1 },
    );
    return [
      ratioRow('tools against the MCP Inspector CLI', ms.toolsAtEndpoint, ms.inspectorTools, 0.35),
      ratioRow('call against the MCP Inspector CLI', ms.callAtEndpoint, ms.inspectorCall, 0.35),
      ratioRow('tools against ucp-cli', ms.tools, ms.ucpTools, 0.5),
      ratioRow('call against ucp-cli', ms.call, ms.ucpCall, 0.35),
    ];
  } finally {
    await store.close();
    rmSync(homes, { recursive: true, force: true });
  }
}
