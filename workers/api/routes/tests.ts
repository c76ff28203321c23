import { testInputSchema, testReportSchema } from '../../contract/tests.ts';
import { runScenario } from '../../services/tests.ts';
import { Resource } from '../http/router.ts';

export const testRoutes = new Resource({ tag: 'Audits', needs: 'inspect' });

testRoutes.add('POST /tests', {
  summary: 'Run a scenario file',
  description: 'It counts as one run of the daily limit, may take two minutes, and is not kept.',
  body: testInputSchema,
  example: { domain: 'flower-shop.local', scenario: 'name: Roses are found\nsteps:\n  - search: rose\n' },
  reply: [200, testReportSchema, 'A result for each test.'],
  handle: (c) => runScenario(c, c.body),
});
