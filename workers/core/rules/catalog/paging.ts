import { asObject } from '../../json.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { formatValue, plural } from '../../text.ts';
import { readProducts } from '../../ucp/products.ts';
import { type Artifacts, ofKind, type Reply } from '../artifacts.ts';
import {
  type AuditRule,
  answersTo,
  defineRules,
  each,
  isAccepted,
  onStep,
  report,
  siblingOf,
  whyNotTried,
} from '../audit-rule.ts';
import type { Result, Violation } from '../rule.ts';
import { cursorIn, hasMore, journeySearch, lacksSearch, productIds, totalCountIn } from './products.ts';

const PAGES = ['first-page', 'next-page', 'third-page', 'fourth-page'] as const;

/** Reads in thirds what the journey's search gave at once, and one page more if there is said to be one. */
export const pagingProbe = defineProbe({
  id: 'paging',
  priority: 20,
  steps: [...PAGES, 'whole'],
  requests: PAGES.length,
  skipIf: lacksSearch,
  async run({ search, products, call, skip }) {
    const limit = Math.ceil(products.length / 3);
    let cursor: string | undefined;
    const unseen = new Set(products.map(({ id }) => id));
    for (const step of PAGES) {
      const { payload } = await call(step, 'search_catalog', { catalog: { ...search, pagination: { limit, cursor } } });
      cursor = cursorIn(payload);
      for (const { id } of readProducts(payload)) unseen.delete(id);
      if (!cursor) break;
    }
    skip('No search gave a cursor.', 'next-page');
    // A product may have left the catalog meanwhile, by selling out.
    if (unseen.size > 0) await call('whole', 'search_catalog', { catalog: search });
  },
});

/** The journey's search may find too little for a third page, which is the first that builds on a later cursor. */
const broadPagingProbe = defineProbe({
  id: 'broad-paging',
  priority: 19,
  once: true,
  steps: pagingProbe.steps,
  skipIf: (known) => lacksSearch(known) || (known.products.length > 2 && "The journey's search had three pages."),
  async run({ call }) {
    const page = async (
      step: (typeof pagingProbe.steps)[number],
      limit: number,
      cursor?: string,
    ): Promise<string | undefined> =>
      cursorIn(
        (
          await call(step, 'search_catalog', {
            catalog: { filters: { price: { min: 1 } }, pagination: { limit, cursor } },
          })
        ).payload,
      );
    const second = await page('first-page', 3);
    const third = second && (await page('next-page', 3, second));
    if (third) await page('third-page', 3, third);
    if (second) await page('whole', 10);
  },
});

const PROBES = [pagingProbe, broadPagingProbe];

const cursorProbe = defineProbe({
  id: 'made-up-cursor',
  priority: 9,
  steps: ['made-up-cursor'],
  once: true,
  skipIf: lacksSearch,
  run: ({ search, call }) =>
    call('made-up-cursor', 'search_catalog', { catalog: { ...search, pagination: { cursor: MADE_UP_ID } } }),
});

/** The pages over one transport, beside the same search read at once. */
interface Walk {
  pages: Reply[];
  last: Reply;
  ids: string[];
  whole: Reply | undefined;
  /** That search was made after the pages. */
  isConfirmed: boolean;
}

function walksIn(audit: Artifacts): Walk[] {
  return PROBES.flatMap((probe) => {
    const answers = PAGES.flatMap((step) => answersTo(audit, probe, step));
    return answersTo(audit, probe, 'first-page')
      .filter(isAccepted)
      .map((first) => {
        const pages = answers.filter(({ transport }) => transport === first.transport);
        const again = siblingOf(audit, probe, first)('whole');
        const whole = again ?? (probe === pagingProbe ? journeySearch(audit, first) : undefined);
        return {
          pages,
          last: pages.at(-1) ?? first,
          ids: pages.flatMap(productIds),
          whole,
          isConfirmed: again !== undefined,
        };
      });
  });
}

function onWalk(look: (walk: Walk) => Violation | false | undefined): Pick<AuditRule, 'needs' | 'check'> {
  const check = (audit: Artifacts): Result =>
    each(
      walksIn(audit).filter(({ pages, whole }) => pages.length > 1 || (whole && productIds(whole).length > 1)),
      whyNotTried(audit, pagingProbe, 'next-page'),
      look,
    );
  return { needs: PROBES, check };
}

function isSound({ pages, ids }: Walk): boolean {
  return pages.every(isAccepted) && new Set(ids).size === ids.length;
}

function skipped({ last, ids, whole }: Walk): string | undefined {
  const due = whole ? productIds(whole) : [];
  const missing = due.find((id) => !ids.includes(id));
  if (!hasMore(last.body)) return missing;
  // Short of the end, a ranking may differ with the limit. A product was skipped only if the rest kept their order.
  const shown = due.filter((id) => ids.includes(id));
  const isPassed = missing !== undefined && due.indexOf(missing) < due.indexOf(shown.at(-1) ?? '');
  return isPassed && shown.every((id, index) => id === ids[index]) ? missing : undefined;
}

export const pagingRules: AuditRule[] = defineRules(
  { severity: 'warning', practical: true, since: '2026-04-08', page: 'catalog' },
  [
    {
      id: 'page-limit',
      title: 'A page is no longer than was asked',
      fix: "Return at most `pagination.limit` products. An agent sets it to spare its model's context.",
      ...onStep(
        pagingProbe,
        'first-page',
        (reply) => {
          const [count, limit] = [productIds(reply).length, Number(asObject(reply.sent.pagination).limit)];
          return count > limit && report(reply, `A limit of ${limit} gave ${count} products.`, 'products');
        },
        isAccepted,
      ),
    },
    {
      id: 'page-next',
      title: 'A cursor leads to the next page',
      severity: 'error',
      explains: ['page-limit', 'page-made-up', 'catalog-pages'],
      fix: 'Continue after the last product of the page that gave the cursor, in a stable order.',
      needs: PROBES,
      check: (audit) =>
        each(
          walksIn(audit).filter(({ pages }) => pages.length > 1),
          whyNotTried(audit, pagingProbe, 'next-page'),
          ({ pages, last, whole }) => {
            if (!last.accepted) return report(last, "The store's own cursor was turned down.", 'pagination', 'cursor');
            const [first, second] = pages.map((page) => productIds(page).join());
            if (first && first === second)
              return report(last, 'Search ignores pagination.cursor: the second page is the first again.', 'products');
            const repeating = pages.find((page, index) =>
              pages.slice(0, index).some((earlier) => productIds(earlier).some((id) => productIds(page).includes(id))),
            );
            if (repeating) return report(repeating, 'A page repeats a product from an earlier one.', 'products');
            const all = whole && !hasMore(whole.body) ? productIds(whole) : undefined;
            const stray = all && pages.slice(1).find((page) => productIds(page).some((id) => !all.includes(id)));
            const message = 'A later page has a product that the same search does not find in one page.';
            return stray && { ...report(stray, message, 'products'), severity: 'warning' };
          },
        ),
    },
    {
      id: 'page-gap',
      title: 'Paging leaves out no product',
      severity: 'error',
      explains: ['page-total'],
      fix: 'Start each page right after the one before, and send `has_next_page: true` until the last product.',
      ...onWalk((walk) => {
        const id = isSound(walk) ? skipped(walk) : undefined;
        const message = `Paging never reaches ${formatValue(id)}, which the same search finds in one page.`;
        const isSure = walk.isConfirmed && !hasMore(walk.last.body);
        return (
          id !== undefined && {
            ...report(walk.last, message, 'products'),
            ...(!isSure && { severity: 'warning' as const }),
          }
        );
      }),
    },
    {
      id: 'page-end',
      title: 'Paging comes to an end',
      fix: 'Send `has_next_page: false` once no product is left. An agent that follows the cursor never stops otherwise.',
      ...onWalk(({ last, ids, whole }) => {
        const isAllRead = whole && !hasMore(whole.body) && productIds(whole).every((id) => ids.includes(id));
        const isEndless = isAllRead && productIds(last).length === 0 && hasMore(last.body);
        return isEndless && report(last, 'An empty page after the last product still has a next page.', 'pagination');
      }),
    },
    {
      id: 'page-total',
      title: '`total_count` is the number of matches',
      fix: 'Count the products that match the query and the filters, on all pages, or leave `total_count` out.',
      needs: PROBES,
      check(audit) {
        const walks = walksIn(audit).filter(isSound);
        const firsts = ofKind(audit, 'search').filter(
          ({ sent, body }) =>
            Object.keys(sent).length > 0 && !asObject(sent.pagination).cursor && totalCountIn(body) !== undefined,
        );
        return each(firsts, 'No search gave a total_count.', (reply) => {
          const walk = walks.find(({ pages }) => pages[0] === reply);
          const [stated = 0, found] = [totalCountIn(reply.body), (walk?.ids ?? productIds(reply)).length];
          const isWrong = hasMore((walk?.last ?? reply).body) ? stated < found : stated !== found;
          const message = `A search has a total_count of ${stated}, but gives ${plural(found, 'product')}.`;
          return isWrong && report(reply, message, 'pagination', 'total_count');
        });
      },
    },
    {
      id: 'page-made-up',
      title: 'A made-up cursor is not taken for the first page',
      severity: 'info',
      fix: 'Refuse a cursor that you did not issue. An agent with a spoiled one otherwise reads the same products again.',
      ...onStep(cursorProbe, 'made-up-cursor', (reply) => {
        const isSilent = productIds(reply).length > 0 && reply.resource.messages.length === 0;
        return isSilent && report(reply, 'A made-up cursor gave products, with no message about it.', 'products');
      }),
    },
  ],
);
