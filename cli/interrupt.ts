/** A launcher such as npx hands on the Ctrl-C that the terminal has already sent to every process. */
const ECHO_MS = 100;

interface Handlers {
  first(): void;
  second(): void;
}

/** Calls `first` at Ctrl-C or SIGTERM, and `second` if the person insists. Returns a function that stops listening. */
export function onInterrupt({ first, second }: Handlers): () => void {
  let begun: { signal: NodeJS.Signals; at: number } | undefined;
  const listener = (signal: NodeJS.Signals): void => {
    if (!begun) {
      begun = { signal, at: performance.now() };
      first();
      return;
    }
    // When Ctrl-C has killed npm's shell, the set-up script notices that and sends SIGTERM.
    const isEcho = performance.now() - begun.at < ECHO_MS || (begun.signal === 'SIGINT' && signal === 'SIGTERM');
    if (!isEcho) second();
  };
  process.on('SIGINT', listener).on('SIGTERM', listener);
  return () => void process.off('SIGINT', listener).off('SIGTERM', listener);
}
