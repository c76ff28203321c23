import { resultListSchema, resultQuerySchema, resultSchema } from '../../contract/results.ts';
import { parseAddress } from '../../core/http/address.ts';
import { notFound } from '../../core/request-error.ts';
import { named } from '../../db/paging.ts';
import { findResult, listResults } from '../../db/results.ts';
import { Resource } from '../http/router.ts';

export const resultRoutes = new Resource({ tag: 'Results', needs: 'inspect' });

resultRoutes.add('GET /results', {
  summary: 'List stored results of discover and tools',
  query: resultQuerySchema,
  reply: [200, resultListSchema, 'Newest first. Results are kept for 30 days.'],
  async handle({ db, caller, query }) {
    const domain = query.domain && parseAddress(query.domain, 'domain').host;
    return named('results', await listResults(db, caller.workspaceId, { ...query, domain }));
  },
});

resultRoutes.add('GET /results/{id}', {
  summary: 'Read a stored result',
  reply: [200, resultSchema, 'The result.'],
  async handle(c) {
    const result = await findResult(c.db, c.caller.workspaceId, c.params.id);
    if (!result) throw notFound('result');
    return result;
  },
});
