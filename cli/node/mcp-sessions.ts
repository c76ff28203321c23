import type { OpenSessions } from '../../workers/core/open-sessions.ts';

const SWEEP_MS = 10_000;
/** A round trip or two. By then the command's answer has been printed. */
const EXIT_WAIT_MS = 500;

const tended: OpenSessions[] = [];

/** Ends these MCP sessions as they become idle, and when the process has nothing else to do. */
export function tendMcpSessions(sessions: OpenSessions): void {
  if (tended.push(sessions) === 1) process.on('beforeExit', endMcpSessions);
  setInterval(() => sessions.endIdle(), SWEEP_MS).unref();
}

export async function endMcpSessions(): Promise<void> {
  const open = tended.filter(({ size }) => size > 0);
  if (open.length === 0) return;
  const late = new Promise((resolve) => setTimeout(resolve, EXIT_WAIT_MS).unref());
  await Promise.race([Promise.all(open.map((sessions) => sessions.endAll())), late]);
}
