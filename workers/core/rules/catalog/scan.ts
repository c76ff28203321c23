import { asObject, asString, type JsonObject } from '../../json.ts';
import { emptyRecording } from '../../scenarios/recording.ts';
import { defineProbe, type Fixtures, type ProbeContext } from '../../scenarios/scenario.ts';
import { runAtOnce } from '../../slices.ts';
import { clip, formatCount } from '../../text.ts';
import { readProducts } from '../../ucp/products.ts';
import { type Artifacts, type Reply, readArtifacts } from '../artifacts.ts';
import { type AuditRule, defineRules, isStep, report, whyNotTried } from '../audit-rule.ts';
import { promptInjectionRules } from '../replies/prompt-injection.ts';
import { schemaRules } from '../replies/schema.ts';
import { evaluate, type Result, type Violation } from '../rule.ts';
import { priceRules } from './prices.ts';
import { cursorIn, hasMore, lacksSearch, totalCountIn } from './products.ts';
import { variantRules } from './variants.ts';

const PAGE_SIZE = 50;
/** After this many pages in a row with nothing new, the cursor is taken to lead nowhere. */
const IDLE_PAGES = 5;
const PAGE_RULES = [...schemaRules, ...priceRules, ...variantRules, ...promptInjectionRules];

type Step = 'page' | 'flawed-page';

/** What the recording keeps of a page. */
type Summary = {
  /** The distinct products on this page and those before it. */
  read: number;
  pagination: { has_next_page: boolean; total_count?: number };
  /** The first product that came twice, and the first variant id that two products had. */
  repeated?: string;
  shared?: string;
  idle?: true;
};

/** Holds the ids that a scan has met, and nothing else of its pages. */
class Tally {
  readonly #products = new Set<string>();
  readonly #variants = new Set<string>();
  #idlePages = 0;
  last: Summary | undefined;

  add(payload: unknown): Summary {
    const before = this.#products.size;
    const found: Pick<Summary, 'repeated' | 'shared'> = {};
    for (const { id, variants } of readProducts(payload)) {
      if (id === null) continue;
      if (this.#products.has(id)) found.repeated ??= clip(id, 80);
      else
        for (const own of new Set(variants.flatMap((variant) => variant.id ?? [])))
          if (this.#variants.size === this.#variants.add(own).size) found.shared ??= clip(own, 80);
      this.#products.add(id);
    }
    const read = this.#products.size;
    this.#idlePages = read === before ? this.#idlePages + 1 : 0;
    const pagination = { has_next_page: hasMore(payload), total_count: totalCountIn(payload) };
    this.last = { read, pagination, ...found, ...(this.#idlePages >= IDLE_PAGES && { idle: true }) };
    return this.last;
  }
}

/** The faults that the rules would find on this page, had it been kept. */
function faultsOn(payload: unknown, { store, transport, options }: Fixtures): string[] {
  const { version, capabilities } = store;
  const call = { scenario: '', step: '', transport, tool: 'search_catalog', arguments: {}, payload };
  const recording = { ...emptyRecording('', ''), calls: [{ ...call, failure: null, exchange_id: null }] };
  const page = runAtOnce(
    readArtifacts(recording, { version, capabilities, local: options.local, transports: [transport] }, []),
  );
  return evaluate(PAGE_RULES, page, version).flatMap(({ rule, violations }) =>
    violations.map(({ cause }) => `${rule.id} ${cause}`),
  );
}

/** False when this search finds nothing. */
async function readAll(context: ProbeContext<Step>, search: JsonObject): Promise<boolean> {
  const tally = new Tally();
  const known = new Set<string>();
  let cursor: string | undefined;
  do {
    const { read = 0, pagination } = tally.last ?? {};
    const of = pagination?.total_count ? ` of ${formatCount(pagination.total_count)}` : '';
    const activity = `Read ${formatCount(read)}${of} products`;
    const args = { catalog: { ...search, pagination: { limit: PAGE_SIZE, cursor } } };
    const page = await context.call('page', 'search_catalog', args, { activity, keep: (each) => tally.add(each) });
    if (!page.accepted) break;
    // The first page with each kind of fault is asked for again and kept, for the rules to judge.
    const before = known.size;
    for (const fault of faultsOn(page.payload, context)) known.add(fault);
    if (known.size > before) await context.call('flawed-page', 'search_catalog', args, { activity });
    cursor = cursorIn(page.payload);
  } while (cursor && !tally.last?.idle);
  return Boolean(tally.last?.read);
}

/** The protocol has no call that lists a catalog, but most stores take one of these searches for it. */
const EVERYTHING: JsonObject[] = [{ filters: { price: { min: 0 } } }, { query: '*' }, { query: '' }];

const scanProbe = defineProbe<Step>({
  id: 'scan',
  priority: 1,
  steps: ['page', 'flawed-page'],
  once: true,
  skipIf: (known) => (known.options.deep ? lacksSearch(known) : 'Needs `--deep`.'),
  async run(context) {
    for (const search of EVERYTHING) if (await readAll(context, search)) return;
  },
});

interface Scan {
  pages: { reply: Reply; summary: Summary }[];
  read: number;
  /** What the store last said that it has. */
  stated: number | undefined;
  isComplete: boolean;
  /** A later page that the store turned down. */
  refused: Reply | undefined;
}

export function scanIn({ replies }: Artifacts): Scan {
  const asked = replies.filter((reply) => isStep(reply, scanProbe, 'page'));
  const pages = asked
    .filter(({ cut, body }) => cut && Number(body.read) > 0)
    .map((reply) => ({ reply, summary: reply.body as Summary }));
  const [last, end] = [pages.at(-1)?.summary, asked.at(-1)];
  const isRefused =
    end && ['declined', 'refused'].includes(end.outcome) && asString(asObject(end.sent.pagination).cursor);
  const isComplete = last !== undefined && !hasMore(last);
  return { pages, read: last?.read ?? 0, stated: totalCountIn(last), isComplete, refused: isRefused ? end : undefined };
}

function onScan(look: (scan: Scan) => Violation[]): Pick<AuditRule, 'needs' | 'check'> {
  const check = (audit: Artifacts): Result => {
    const scan = scanIn(audit);
    if (scan.read === 0)
      return audit.replies.some((reply) => isStep(reply, scanProbe, 'page'))
        ? 'No search lists the whole catalog: we tried a price filter alone, the query `*` and an empty query.'
        : whyNotTried(audit, scanProbe, 'page');
    const violations = look(scan);
    const isOpen = violations.length === 0 && !scan.isComplete;
    return isOpen ? `The catalog was read only as far as ${formatCount(scan.read)} products.` : violations;
  };
  return { needs: [scanProbe], check };
}

export const scanRules: AuditRule[] = defineRules(
  { severity: 'error', practical: true, since: '2026-04-08', page: 'catalog' },
  [
    {
      id: 'catalog-ids',
      title: 'Variant ids are unique across the whole catalog',
      impact: 'money',
      explains: ['variant-owner'],
      fix: 'Make variant ids unique across the catalog. A cart is given the id alone, and may take the wrong product.',
      ...onScan(({ pages }) =>
        pages.flatMap(({ reply, summary: { shared } }) =>
          shared ? report(reply, `Two products have the variant id ${shared}.`, 'products') : [],
        ),
      ),
    },
    {
      id: 'catalog-pages',
      title: 'Paging through the whole catalog gives each product once',
      severity: 'warning',
      fix: 'Page in a stable order that ends in a unique key, and give each product an id of its own.',
      ...onScan(({ pages, read, stated = read, isComplete, refused }) => {
        const after = `after ${formatCount(read)} products`;
        if (refused)
          return [report(refused, `The store's own cursor was turned down ${after}.`, 'pagination', 'cursor')];
        return pages.flatMap(({ reply, summary: { repeated, idle } }, index) => {
          if (repeated) return report(reply, `The product ${repeated} is listed twice.`, 'products');
          if (idle) return report(reply, `Pages go on with nothing in them ${after}.`, 'pagination');
          const isShort = isComplete && index === pages.length - 1 && stated !== read;
          return isShort
            ? report(reply, `The pages end ${after}, but total_count is ${formatCount(stated)}.`, 'pagination')
            : [];
        });
      }),
    },
  ],
);
