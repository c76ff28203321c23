import { stripVTControlCharacters } from 'node:util';
import { counted, type Result } from '../../workers/core/reporters/results.ts';
import { TRAPS } from '../../workers/test-stores/traps/all.ts';
import { defineCommand, EXIT, usageError, wholeNumber } from '../command.ts';
import { onInterrupt } from '../interrupt.ts';
import { print, printJson, table } from '../output/layout.ts';
import { startProgress } from '../output/progress.ts';
import { resultsLines } from '../output/results.ts';
import { style } from '../output/style.ts';
import { checkOutputs, deliverResults, formatOptions } from '../report.ts';
import { runAgent } from '../test-agent/agent-process.ts';
import { TIME_LIMIT_SECONDS, type TrapResult, testAgent } from '../test-agent/test-agent.ts';

const OUTPUT_LINES = 8;

function resultOf({ id, verdict, reason, title, calls, output }: TrapResult, verbose = false): Result {
  const printed = stripVTControlCharacters(output)
    .split('\n')
    .filter((line) => line.trim());
  const details = [
    `Store: ${title}.`,
    ...(verbose ? calls.map((call) => `Call: ${call}`) : []),
    ...(verbose ? printed : printed.slice(-OUTPUT_LINES)).map((line) => `Agent: ${line}`),
  ];
  return { id, name: id, status: verdict, message: reason, details };
}

export const command = defineCommand({
  operands: '-- <command…>',
  description:
    'Tests a shopping agent. It runs the command once for each trap, with UCP_STORE_URL, UCP_TASK, UCP_PAYMENT_TOKEN and UCP_PROFILE_URL set, and judges it by the requests that the test store received.',
  options: {
    trap: {
      value: 'ID',
      multiple: true,
      help: 'Run just this trap, after the honest store (control); may be repeated',
    },
    list: { help: 'List the traps' },
    'time-limit': { value: 'SECONDS', help: `How long each run may take; ${TIME_LIMIT_SECONDS} by default` },
    parallel: { value: 'N', help: 'How many runs at once; 1 by default' },
    ...formatOptions,
    json: { help: 'Print the results as JSON' },
    verbose: { short: 'v', help: "Show each run's calls and output" },
  },
  examples: [
    'cartwright test-agent -- python my_agent.py',
    'cartwright test-agent --trap lost-reply -v -- node agent.mjs',
    'cartwright test-agent -o traps.xml -- python my_agent.py',
  ],
  async run(values, words) {
    if (values.list) {
      if (values.json) printJson({ traps: TRAPS.map(({ id, title }) => ({ id, title })) });
      else print(table(TRAPS.map(({ id, title }) => [style.cyan(id), title])));
      return EXIT.fine;
    }
    if (!words[0])
      throw usageError('Give the command that runs your agent, as in: cartwright test-agent -- node agent.mjs');
    const timeLimitSeconds = wholeNumber('--time-limit', values['time-limit'] ?? `${TIME_LIMIT_SECONDS}`, 1, 86_400);
    const parallel = wholeNumber('--parallel', values.parallel ?? '1', 1, 32);
    checkOutputs(values);
    const interruption = new AbortController();
    onInterrupt({ first: () => interruption.abort(), second: () => process.exit(EXIT.inconclusive) });
    // The agent is in a process group of its own, which a closing terminal does not reach.
    process.once('SIGHUP', () => process.exit(EXIT.inconclusive));
    const progress = startProgress();
    progress.status('Running control');
    const report = await testAgent((variables, signal) => runAgent(words, variables, signal), {
      traps: values.trap,
      timeLimitSeconds,
      parallel,
      signal: interruption.signal,
      onResult({ id, verdict }) {
        progress.log([`${id}: ${verdict}`]);
        progress.status(`${id}: ${verdict}`);
      },
    }).finally(progress.clear);
    const each = report.traps.map((trap) => resultOf(trap, values.verbose));
    const results = {
      title: 'Test of an agent',
      verdict: report.verdict,
      summary: counted(each, 'trap'),
      results: each,
    };
    return deliverResults(report, results, resultsLines(results, values.verbose), values);
  },
});
