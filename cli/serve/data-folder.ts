import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Refusal } from '../../workers/core/refusal.ts';

interface Holder {
  pid: number;
  port: number;
}

/** Two runtimes on one folder would each think that they alone hold every Durable Object. */
export async function takeDataFolder(dataDir: string, port: number): Promise<void> {
  const file = join(dataDir, 'running.json');
  const holder = readHolder(file);
  // Process ids are used again, so the port has to answer too.
  if (holder && holder.pid !== process.pid && isRunning(holder.pid) && (await answers(holder.port))) {
    const detail = `${dataDir} is in use by the Cartwright on port ${holder.port}. Set CARTWRIGHT_DATA_DIR to another folder.`;
    throw new Refusal(409, 'data_in_use', detail);
  }
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify({ pid: process.pid, port } satisfies Holder));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Refusal(
      400,
      'invalid_setting',
      `${dataDir} cannot be written (${code}). Set CARTWRIGHT_DATA_DIR to another folder.`,
    );
  }
}

function readHolder(file: string): Holder | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function answers(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.once('error', () => resolve(false));
  });
}
