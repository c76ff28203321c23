import {
  type InnerList,
  type Item,
  isInnerList,
  parseDictionary,
  serializeInnerList,
  serializeItem,
} from 'structured-headers';

/** A request has `method` and `url`; a reply has `status`, and the `request` that it answers. Header names are lower-case. */
export interface Message {
  headers: Record<string, string>;
  body?: string | null;
  method?: string;
  url?: URL;
  status?: number;
  request?: Message;
}

export interface Signature {
  input: InnerList;
  components: string[];
  bytes: Uint8Array<ArrayBuffer>;
}

const DERIVED = new Map<string, (message: Message) => string | undefined>([
  ['@method', ({ method }) => method],
  ['@status', ({ status }) => status?.toString()],
  ['@target-uri', ({ url }) => url?.href],
  ['@authority', ({ url }) => url?.host],
  ['@scheme', ({ url }) => url?.protocol.slice(0, -1)],
  ['@request-target', ({ url }) => url && url.pathname + url.search],
  ['@path', ({ url }) => url?.pathname],
  ['@query', ({ url }) => url && (url.search || '?')],
]);

function valueOfComponent(message: Message, [name, parameters]: Item): string | undefined {
  const source = parameters.has('req') ? message.request : message;
  // `sf`, `bs` and `tr` change how a value is written, and UCP uses none of them.
  if (!source || typeof name !== 'string' || [...parameters.keys()].some((each) => each !== 'req' && each !== 'key'))
    return undefined;
  if (parameters.has('key')) return memberOf(source.headers[name], String(parameters.get('key')));
  if (name.startsWith('@')) return DERIVED.get(name)?.(source);
  return Object.hasOwn(source.headers, name) ? source.headers[name]?.trim() : undefined;
}

/** Web Bot Auth covers one member of `Signature-Agent`. */
function memberOf(header: string | undefined, key: string): string | undefined {
  try {
    const member = parseDictionary(header ?? '').get(key);
    return member && (isInnerList(member) ? serializeInnerList(member) : serializeItem(member));
  } catch {
    return undefined;
  }
}

/** The text that RFC 9421 signs, or the first component that the message cannot supply. */
export function signatureBase(
  message: Message,
  input: InnerList,
): { base: string; missing?: undefined } | { base?: undefined; missing: string } {
  const lines = new Map<string, string>();
  for (const component of input[0]) {
    const identifier = serializeItem(component);
    const value = valueOfComponent(message, component);
    if (value === undefined || lines.has(identifier)) return { missing: String(component[0]) };
    lines.set(identifier, `${identifier}: ${value}`);
  }
  return { base: [...lines.values(), `"@signature-params": ${serializeInnerList(input)}`].join('\n') };
}

/** The signature made by one of `keyIds`, or else the first. Undefined when the headers hold no well-formed one. */
export function readSignature(headers: Record<string, string>, keyIds: readonly unknown[] = []): Signature | undefined {
  try {
    const inputs = [...parseDictionary(headers['signature-input'] ?? '')];
    const [label = '', input] = inputs.find(([, each]) => keyIds.includes(each[1].get('keyid'))) ?? inputs[0] ?? [];
    const bytes = parseDictionary(headers.signature ?? '').get(label)?.[0];
    if (!input || !isInnerList(input) || !(bytes instanceof ArrayBuffer)) return undefined;
    const components = input[0].filter(([, parameters]) => !parameters.has('req')).map(([name]) => String(name));
    return { input, components, bytes: new Uint8Array(bytes) };
  } catch {
    return undefined;
  }
}
