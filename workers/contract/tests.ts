import { z } from 'zod';
import { auditInputSchema, auditReportSchema, findingSchema, verdictSchema } from './audits.ts';
import { exchangeSchema } from './common.ts';

export const scenarioTextSchema = z.string().min(1).max(65_536);

export const testInputSchema = auditInputSchema
  .pick({
    domain: true,
    headers: true,
    timeout_ms: true,
    sandbox: true,
    payment: true,
    allow_tools: true,
    ucp_version: true,
    disabled_rules: true,
    baseline: true,
  })
  .extend({ scenario: scenarioTextSchema.meta({ description: 'The text of a scenario file.' }) })
  .meta({ id: 'TestInput' });
export type TestInput = z.infer<typeof testInputSchema>;
export type TestOptions = Omit<TestInput, 'scenario'>;

const testResultSchema = z.object({
  name: z.string(),
  passed: z.boolean(),
  verdict: verdictSchema,
  reason: z.string().nullable().meta({ description: 'Why it did not pass.' }),
  file: z.string(),
  line: z.int().meta({ description: 'Of the expectation that was missed, or else of the test.' }),
  expected: z.string().optional(),
  got: z.string().optional(),
  exchange_id: z.string().nullable(),
  transports: findingSchema.shape.transports.meta({ description: 'Those that it ran over.' }),
  findings: z.array(findingSchema).meta({ description: "What the audit's rules found in its replies." }),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const testReportSchema = z
  .object({
    verdict: verdictSchema,
    note: z.string().optional().meta({ description: 'Why no test was run.' }),
    tests: z.array(testResultSchema),
    ...auditReportSchema.pick({ domain: true, left_behind: true, duration_ms: true }).shape,
    exchanges: z.array(exchangeSchema).meta({ description: 'Those that the failed tests point to.' }),
  })
  .meta({ id: 'TestReport' });
export type TestReport = z.infer<typeof testReportSchema>;
