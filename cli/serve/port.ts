import { type AddressInfo, createServer } from 'node:net';
import { RequestError } from '../../workers/core/request-error.ts';

const DEFAULT_PORT = 8787;

/** Makes sure that the port is free, or picks one for 0, since the Worker must know its address before it starts. */
export async function choosePort(setting: string | undefined): Promise<number> {
  const text = setting?.trim() || String(DEFAULT_PORT);
  if (!/^\d+$/.test(text) || Number(text) > 65_535) {
    throw new RequestError(400, 'invalid_setting', `PORT must be a number from 0 to 65535, not "${text}".`);
  }
  return new Promise((resolve, reject) => {
    const probe = createServer();
    probe.once('error', (error: NodeJS.ErrnoException) => {
      const reason = error.code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${error.code})`;
      reject(new RequestError(400, 'port_unavailable', `Port ${text} ${reason}. Set PORT to another one.`));
    });
    probe.listen(Number(text), '127.0.0.1', () => {
      const { port } = probe.address() as AddressInfo;
      probe.close(() => resolve(port));
    });
  });
}
