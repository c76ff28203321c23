import type { Command } from './command.ts';

interface Listing {
  summary: string;
  /** Each command is loaded only when it runs, which keeps the others quick to start. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS = new Map<string, Listing>([
  ['discover', { summary: "Read and grade a store's profile", load: () => import('./commands/discover.ts') }],
  ['tools', { summary: "List a store's tools and grade their schemas", load: () => import('./commands/tools.ts') }],
  ['call', { summary: 'Call one tool, over MCP or REST', load: () => import('./commands/call.ts') }],
  [
    'audit',
    { summary: 'Shop from search to payment, and check every reply', load: () => import('./commands/audit.ts') },
  ],
  ['test', { summary: 'Run your own scenario files', load: () => import('./commands/test.ts') }],
  ['eval', { summary: 'Measure how often models finish your tasks', load: () => import('./commands/eval.ts') }],
  ['init', { summary: 'Set a project up to gate its releases', load: () => import('./commands/init.ts') }],
  ['replay', { summary: 'Run a recording again, or judge it offline', load: () => import('./commands/replay.ts') }],
  ['shop', { summary: 'Send the scripted shopper to a store', load: () => import('./commands/shop.ts') }],
  ['test-agent', { summary: 'Test a shopping agent against traps', load: () => import('./commands/test-agent.ts') }],
  ['store', { summary: 'Run a test store on this machine', load: () => import('./commands/store.ts') }],
  ['profile', { summary: 'Print the platform profile, to publish it', load: () => import('./commands/profile.ts') }],
  ['mcp', { summary: 'Serve these tools to a coding agent', load: () => import('./commands/mcp.ts') }],
  ['serve', { summary: 'Run the playground and the API', load: () => import('./commands/serve.ts') }],
]);
