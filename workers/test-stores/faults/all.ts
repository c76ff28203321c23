import { defects } from '../defects/all.ts';
import { credentialFaults } from './credentials.ts';
import type { Fault } from './fault.ts';
import { mcpFaults } from './mcp.ts';
import { networkFaults } from './network.ts';
import { pageFaults } from './pages.ts';
import { profileFaults } from './profile.ts';
import { restFaults } from './rest.ts';
import { toolFaults } from './tools.ts';

export const faults: Fault[] = [
  ...networkFaults,
  ...profileFaults,
  ...mcpFaults,
  ...restFaults,
  ...toolFaults,
  ...pageFaults,
  ...credentialFaults,
  ...defects,
];
