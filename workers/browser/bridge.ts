import type { BrowserContext, Page } from '@cloudflare/puppeteer';
import polyfill from '@mcp-b/webmcp-polyfill/iife?raw';
import { parseJson } from '../core/http/parse-json.ts';
import { asArray, asObject, asString, type JsonObject, objectsIn } from '../core/json.ts';
import { toJson } from '../core/json-text.ts';
import { limits } from '../core/limits.ts';
import { clip } from '../core/text.ts';
import type { PageSnapshot, RegisteredTool } from './diagnose.ts';
import watcher from './in-page/webmcp.js?raw';
import { ignore } from './waiting.ts';

export const TOO_LARGE = Symbol('too large');

/** The polyfill leaves a native API in place. */
const PREPARATION = `(() => { ${polyfill}\n})();\n${watcher}`;
const MAX_FOLLOW_UP_MS = 500;
const SOURCES = ['script', 'form', 'navigator'] as const;

export async function newWatchedPage(context: BrowserContext): Promise<Page> {
  const page = await context.newPage();
  // Nobody is there to agree to a question, but a page may not hold us with "Leave this site?".
  page.on(
    'dialog',
    (dialog) => void (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(ignore),
  );
  page.on('popup', (popup) => void popup?.close().catch(ignore));
  await Promise.all([page.setViewport({ width: 1200, height: 750 }), page.evaluateOnNewDocument(PREPARATION)]);
  return page;
}

/** What the page shows at this moment. Rejects while it is between two documents. */
export async function takeSnapshot(page: Page): Promise<PageSnapshot> {
  const answer = await ask(page, 'look()');
  const seen = answer === TOO_LARGE ? { loaded: true, secure: true, touched: true } : answer;
  const tools = objectsIn(seen.tools);
  return {
    documentId: Number(seen.documentId ?? 0),
    title: clip(asString(seen.title) ?? ''),
    secure: seen.secure === true,
    offered: seen.offered !== false,
    native: seen.native === true,
    touched: seen.touched === true,
    legacy: seen.legacy === true,
    loaded: seen.loaded === true,
    timersPending: seen.timersPending === true,
    rejections: asArray(seen.rejections)
      .slice(0, 5)
      .map((text) => clip(String(text), 300)),
    listingError: asString(seen.listingError),
    tooLarge: answer === TOO_LARGE || tools.length > limits.tools,
    tools: tools.slice(0, limits.tools).map(readTool),
  };
}

interface ToolAnswer {
  /** The result, as the text that the browser gives. */
  text: string | undefined;
  /** The message of what the tool threw. */
  error: string | undefined;
  /** The longest of the short timers that it set. Tools often answer first and navigate from a timer. */
  followUpMs: number;
}

export async function execute(page: Page, name: string, input: JsonObject): Promise<ToolAnswer | typeof TOO_LARGE> {
  const answer = await ask(page, `call(${toJson(name)}, ${toJson(toJson(input))})`);
  if (answer === TOO_LARGE) return answer;
  const followUpMs = Math.min(Number(answer.followUpMs) || 0, MAX_FOLLOW_UP_MS);
  return { text: asString(answer.text), error: asString(answer.error), followUpMs };
}

/** The page can tamper with anything that our script calls, so its answer is sized in the page and checked here. */
async function ask(page: Page, call: string): Promise<JsonObject | typeof TOO_LARGE> {
  const text: unknown = await page.evaluate(`(async () => {
    const text = await window[Symbol.for('cartwright')].${call};
    return typeof text === 'string' && text.length <= ${limits.replyBytes} ? text : null;
  })()`);
  const parsed = typeof text === 'string' ? parseJson(text) : undefined;
  return parsed?.ok ? asObject(parsed.value) : TOO_LARGE;
}

function readTool({ name, description, inputSchema, source, needsPerson, readOnly }: JsonObject): RegisteredTool {
  // Early builds of the API give the schema as JSON text.
  const parsed = typeof inputSchema === 'string' ? parseJson(inputSchema) : undefined;
  return {
    name: asString(name) ?? '',
    description: asString(description) ?? '',
    // In WebMCP, a tool with no schema takes no arguments.
    input_schema: parsed?.ok ? parsed.value : (inputSchema ?? { type: 'object', properties: {} }),
    source: SOURCES.find((known) => known === source) ?? 'script',
    needsPerson: needsPerson === true,
    readOnly: readOnly === true,
  };
}
