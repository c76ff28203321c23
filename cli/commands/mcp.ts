import { grantFor } from '../../workers/mcp/grant.ts';
import { auditInputOf, auditOptions } from '../audit-options.ts';
import { defineCommand, EXIT, usageError } from '../command.ts';
import { onInterrupt } from '../interrupt.ts';
import { startVisit, visitOptions } from '../visit.ts';

export const command = defineCommand({
  operands: '',
  description:
    'Serves Cartwright to a coding agent as an MCP server, on standard input and output. Only these options can give it permission to order. They, and any credentials, apply only to the stores that --store names, or with no --store to those on loopback.',
  options: {
    store: { value: 'ADDRESS', multiple: true, help: 'A store to which the other options apply; may be repeated' },
    'allow-purchase': { help: 'Let call_tool place real orders, and each audit one' },
    sandbox: auditOptions.sandbox,
    'allow-tool': auditOptions['allow-tool'],
    payment: auditOptions.payment,
    'declined-payment': auditOptions['declined-payment'],
    'oauth-client': auditOptions['oauth-client'],
    ...visitOptions,
  },
  examples: ['cartwright mcp', 'cartwright mcp --store localhost:3000 --sandbox'],
  async run(values) {
    if (Object.values(values).includes('@-'))
      throw usageError('Standard input carries the protocol, so give @FILE in place of @-.');
    const { requestContext, fields } = await startVisit(values);
    const settings = { ...(await auditInputOf(values)), ...fields, allow_purchase: values['allow-purchase'] };
    const grant = grantFor(values.store ?? [], settings, 'flags');
    const [{ serveStdio }, { createServer }, { nodeBackend }] = await Promise.all([
      import('@modelcontextprotocol/server/stdio'),
      import('../../workers/mcp/server.ts'),
      import('../mcp/node-backend.ts'),
    ]);
    const backend = nodeBackend(requestContext, grant);
    // Standard output is the protocol's, whatever a library may want to log.
    console.log = console.info = console.debug = console.error;
    const connection = serveStdio(() => createServer(backend, grant), {
      onerror: (error) => console.error(`cartwright: ${error.message}`),
    });
    if (process.stdin.isTTY)
      console.error('Waiting for an MCP client on standard input. docs/mcp.md says how to add one.');
    await new Promise<void>((resolve) => {
      process.stdin.once('end', resolve).once('close', resolve);
      process.stdout.once('error', () => resolve());
      process.once('SIGHUP', () => resolve());
      onInterrupt({ first: resolve, second: () => process.exit(EXIT.inconclusive) });
    });
    // This cancels every call that is under way.
    await connection.close();
    await backend.close();
    return EXIT.fine;
  },
});
