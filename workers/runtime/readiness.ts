import type { Bindings } from './bindings.ts';

let ready = false;

/** The launcher can only migrate D1 once workerd is listening, so the first requests wait until it has. */
export async function untilMigrated({ LAUNCHER: launcher }: Bindings): Promise<void> {
  if (ready || !launcher) return;
  await (await launcher.fetch('http://launcher/ready')).text();
  ready = true;
}
