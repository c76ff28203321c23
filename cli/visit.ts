import type { Failure, Grade } from '../workers/contract/common.ts';
import type { ClientCredentials } from '../workers/contract/connections.ts';
import type { RequestContext } from '../workers/core/inspect/request-context.ts';
import { limits } from '../workers/core/limits.ts';
import { isWorse } from '../workers/core/rules/grade.ts';
import { EXIT, type Options, type Outcome, usageError, type Values, wholeNumber } from './command.ts';
import { parseHeaders } from './input.ts';
import { createNodeEnvironment } from './node/environment.ts';
import { print } from './output/layout.ts';

/** How stores in development are reached, by the command and by the playground alike. */
export const reachOptions = {
  'ca-file': {
    value: 'FILE',
    setting: 'CARTWRIGHT_CA_FILE',
    help: 'Trust this certificate authority for local stores',
  },
  insecure: { setting: 'CARTWRIGHT_INSECURE', help: 'Accept any certificate from a local store' },
  'profile-url': {
    value: 'URL',
    setting: 'CARTWRIGHT_PROFILE_URL',
    help: 'Where stores can fetch the platform profile, with {version} for the version',
  },
  'profile-listen': {
    value: 'ADDRESS',
    setting: 'CARTWRIGHT_PROFILE_LISTEN',
    help: 'Serve the platform profile, and receive order webhooks, on PORT or HOST:PORT',
  },
} as const satisfies Options;

/** The options of every command that contacts a store. */
export const visitOptions = {
  header: { value: 'HEADER', short: 'H', multiple: true, help: "Send 'Name: value' to the store; may be repeated" },
  sign: { help: 'Sign requests (RFC 9421), and fail on a signed reply that does not verify' },
  'client-id': {
    value: 'ID',
    help: 'Call with a token from the client_credentials grant, whose secret is in CARTWRIGHT_CLIENT_SECRET',
  },
  'token-url': { value: 'URL', help: "Where that token is issued, for a store that is not Shopify's" },
  'token-scope': { value: 'SCOPE', multiple: true, help: 'Ask for this scope with that token; may be repeated' },
  'buyer-ip': { value: 'ADDRESS', help: 'Send this IP address with that token, as Shopify-Buyer-IP' },
  timeout: { value: 'MS', help: `Milliseconds to wait for each reply, up to the default of ${limits.timeoutMs}` },
  ...reachOptions,
} as const satisfies Options;

export const outputOptions = {
  json: { help: "Print the API's reply" },
  verbose: { short: 'v', help: 'Show every request and reply' },
} as const satisfies Options;

export const gradeOption = {
  'min-grade': { choices: ['A', 'B', 'C', 'D', 'F'], help: 'Exit with 1 below this grade' },
} as const satisfies Options;

export const endpointOption = {
  endpoint: { value: 'URL', help: 'Connect here, in place of a store; MCP unless --transport says otherwise' },
  transport: { choices: ['auto', 'mcp', 'rest'], help: 'How to connect' },
} as const satisfies Options;

export interface Visit {
  requestContext: RequestContext;
  /** To spread into the input of a core function. */
  fields: { headers: Record<string, string>; timeout_ms?: number };
}

export async function startVisit(values: Values<typeof visitOptions>, meanwhile?: () => void): Promise<Visit> {
  const timeout =
    values.timeout === undefined ? undefined : wholeNumber('--timeout', values.timeout, 1, limits.timeoutMs);
  const fields = { headers: parseHeaders(values.header), timeout_ms: timeout };
  const env = await createNodeEnvironment({
    caFile: values['ca-file'],
    insecure: values.insecure,
    profileUrl: values['profile-url'],
    profileListen: values['profile-listen'],
    clientCredentials: await clientCredentialsIn(values),
    meanwhile,
    signing: values.sign ? await (await import('./node/signing.ts')).createSigning() : undefined,
  });
  return { requestContext: { env, scope: 'command' }, fields };
}

const CLIENT_OPTIONS: Record<string, string> = {
  client_id: '--client-id',
  client_secret: 'CARTWRIGHT_CLIENT_SECRET',
  token_url: '--token-url',
  scopes: '--token-scope',
  buyer_ip: '--buyer-ip',
};

/** The secret is no option, since other users of a machine can read a command line. */
async function clientCredentialsIn(values: Values<typeof visitOptions>): Promise<ClientCredentials | undefined> {
  const { 'client-id': client_id, 'token-url': token_url, 'token-scope': scopes, 'buyer-ip': buyer_ip } = values;
  if (client_id === undefined) {
    if (!token_url && !scopes?.length && !buyer_ip) return undefined;
    throw usageError(
      "--token-url, --token-scope and --buyer-ip go with --client-id. With a token of your own, send -H 'Shopify-Buyer-IP: ADDRESS'.",
    );
  }
  const client_secret = process.env.CARTWRIGHT_CLIENT_SECRET;
  if (!client_secret) throw usageError('--client-id needs its secret in the variable CARTWRIGHT_CLIENT_SECRET.');
  const { clientCredentialsSchema } = await import('../workers/contract/connections.ts');
  const { data, error } = clientCredentialsSchema.safeParse({ client_id, client_secret, token_url, scopes, buyer_ip });
  if (data) return data;
  throw usageError(
    error.issues.map(({ path, message }) => `${CLIENT_OPTIONS[String(path[0])]}: ${message}.`).join(' '),
  );
}

export function targetOf(
  domain: string | undefined,
  endpoint: string | undefined,
): { domain?: string; endpoint?: string } {
  if (domain !== undefined && endpoint !== undefined) throw usageError('Give a store or --endpoint, not both.');
  if (endpoint !== undefined) return { endpoint };
  if (domain !== undefined) return { domain };
  throw usageError('Name a store, such as localhost:3000 or flower-shop.local, or give --endpoint URL.');
}

export function outcomeOf(reply: { ok: boolean; failure?: Failure }, grade?: Grade, minGrade?: Grade): Outcome {
  if (!reply.ok) return EXIT.storeFailed;
  if (!minGrade || !isWorse(grade ?? 'F', minGrade)) return EXIT.fine;
  print([`Grade ${grade ?? 'F'} is below --min-grade ${minGrade}.`], process.stderr);
  return EXIT.storeFailed;
}
