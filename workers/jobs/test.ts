import type { TestInput, TestReport } from '../contract/tests.ts';
import type { OpenResource } from '../core/client/open-resources.ts';
import { readTests } from '../core/tests/read.ts';
import { runTests } from '../core/tests/run.ts';
import { contextOf } from './audit.ts';
import type { JobDefinition } from './definition.ts';

/** With its clean-up, less than the longest that a caller can wait for a job. */
const TIME_LIMIT_MS = 100_000;

/** It is in no list: whoever started it waits for it, and then removes it. */
export const testJob: JobDefinition<TestInput, TestReport, OpenResource> = {
  async step({ scenario, ...options }, job) {
    const input = { ...options, left_open: job.leftOpen };
    return {
      reply: await runTests(readTests(scenario, 'scenario'), input, contextOf(job, TIME_LIMIT_MS), job.onProgress),
    };
  },
  emptyReply: ({ domain }, _, note = 'The scenario did not end in time.') => ({
    verdict: 'inconclusive',
    note,
    domain,
    tests: [],
    left_behind: [],
    exchanges: [],
    duration_ms: 0,
  }),
  insertRow: async () => {},
  updateRow: async () => true,
  deleteRow: async () => {},
};
