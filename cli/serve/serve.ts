import { RequestError } from '../../workers/core/request-error.ts';
import { detachWorkerd, stopGracefully } from './graceful-stop.ts';
import { type LaunchOptions, launch } from './launch.ts';

/** Runs Cartwright until it is told to stop. Settings come from the environment. */
export async function serve(options: LaunchOptions): Promise<void> {
  try {
    detachWorkerd();
    const running = await launch(options);
    stopGracefully(running.inFlight);
    console.log(
      [
        `Cartwright is ready at ${running.url} (${running.mode} mode)`,
        `Owner's token: ${running.token}`,
        `Data: ${running.dataDir}`,
      ].join('\n'),
    );
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    console.error(`Cartwright cannot start. ${error.message}`);
    process.exit(2);
  }
}
