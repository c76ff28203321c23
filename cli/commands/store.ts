import { toJson } from '../../workers/core/json-text.ts';
import { listTestStores } from '../../workers/test-stores/directory.ts';
import { defineCommand, EXIT, usageError, wholeNumber } from '../command.ts';
import { listenAsTestStore, noSuchStore } from '../node/store-server.ts';
import { print, printJson, table } from '../output/layout.ts';
import { printable, style } from '../output/style.ts';

export const command = defineCommand({
  operands: '[flower-shop, hotel or shopify-like]',
  description:
    'Runs a test store on 127.0.0.1, for any UCP or MCP client. Its carts and orders last until it is stopped.',
  options: {
    port: { value: 'PORT', help: 'The port, 3000 by default; 0 picks a free one' },
    fault: { value: 'NAME', multiple: true, help: 'Switch a fault on' },
    delay: { value: 'MS', help: 'Wait this long before each reply' },
    list: { help: 'List the faults, and what each should raise' },
    json: { help: 'Print the address, or the list, as JSON' },
    verbose: { short: 'v', help: 'Print a line for each request' },
  },
  examples: [
    'cartwright store flower-shop --port 3000',
    'cartwright store flower-shop --fault internal-error',
    'cartwright store --list',
  ],
  async run(values, [typed]) {
    const name = typed?.toLowerCase();
    if (values.list) {
      listFaults(name, values.json);
      return EXIT.fine;
    }
    const port = wholeNumber('--port', values.port ?? '3000', 0, 65_535);
    const { url } = await listenAsTestStore({
      name: name ?? 'flower-shop',
      fault: values.fault?.map((fault) => fault.toLowerCase()),
      port,
      delayMs: wholeNumber('--delay', values.delay ?? '0', 0, 60_000),
      onRequest: values.verbose ? (request) => print([printable(`${request.method} ${request.url}`)]) : undefined,
    }).catch((error: NodeJS.ErrnoException) => {
      if (error.syscall !== 'listen') throw error;
      const reason = error.code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${error.code})`;
      throw usageError(`Port ${port} ${reason}. Choose another with --port.`);
    });
    const title = `${name ?? 'flower-shop'}${values.fault?.length ? ` (${values.fault.join(', ')})` : ''}`;
    if (values.json) print([toJson({ url })]);
    else print([`${style.bold(title)} is open at ${url}`, style.dim(`Try: cartwright discover ${new URL(url).host}`)]);
    return 'keep running';
  },
});

function listFaults(name: string | undefined, json = false): void {
  const named = listTestStores().filter((store) => name === undefined || name.startsWith(store.name));
  if (named.length === 0) throw usageError(noSuchStore(name));
  const stores = named.filter(({ fault }) => fault);
  if (json) printJson({ stores: stores.map(({ domain, title, fault, expect }) => ({ domain, title, fault, expect })) });
  else
    print(
      table(stores.map((store) => [style.cyan(store.fault), style.dim(store.name), store.expect ?? '', store.title])),
    );
}
