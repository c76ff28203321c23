import type { HeapProfiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';
import { createNodeSend } from '../../cli/node/send.ts';
import { type App, startApp } from '../../test/support/app.ts';
import { StoreCache } from '../../workers/core/cache.ts';
import { callTool } from '../../workers/core/inspect/call.ts';
import type { RequestContext } from '../../workers/core/inspect/request-context.ts';
import { listTools } from '../../workers/core/inspect/tools.ts';
import { check, SEARCH, search } from '../api.ts';
import { interleave, type Row, ratioRow } from '../measure.ts';
import { startSizedStore } from '../sized-store.ts';

const MOST = 12;
const ROUNDS = { rounds: 15, warmUp: 3 };

const requestContext: RequestContext = {
  scope: 'bench',
  env: {
    mode: 'local',
    send: createNodeSend(),
    now: Date.now,
    cache: new StoreCache(),
    testStores: { has: async () => false, send: createNodeSend() },
    profiles: { own: async () => undefined },
  },
};

/** Everything that the work allocates on the heap, garbage included. workerd does not tell, so the core runs here. */
async function allocatedMiB(work: () => Promise<unknown>): Promise<number> {
  await work();
  const session = new Session();
  session.connect();
  const options = {
    samplingInterval: 1024,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  };
  await session.post('HeapProfiler.startSampling', options);
  await work();
  const { profile } = await session.post('HeapProfiler.stopSampling');
  session.disconnect();
  const sum = (node: HeapProfiler.SamplingHeapProfileNode): number =>
    node.children.reduce((all, child) => all + sum(child), node.selfSize);
  return sum(profile.head) / 2 ** 20;
}

async function growth(
  what: string,
  stores: Parameters<typeof startSizedStore>[0][],
  overApi: (domain: string) => Promise<unknown>,
  inProcess: (domain: string) => Promise<unknown>,
): Promise<Row[]> {
  const started = await Promise.all(stores.map(startSizedStore));
  const [small = '', large = ''] = started.map(({ url }) => url);
  const ms = await interleave({ small: () => overApi(small), large: () => overApi(large) }, ROUNDS);
  const memory = [await allocatedMiB(() => inProcess(large)), await allocatedMiB(() => inProcess(small))] as const;
  for (const store of started) store.close();
  return [
    ratioRow(`time for ${what}`, ms.large, ms.small, MOST),
    ratioRow(`memory for ${what}`, ...memory, MOST, 'MiB'),
  ];
}

async function listOverApi(app: App, domain: string): Promise<void> {
  check((await app.api('POST', '/inspect/tools', { domain })).body.tools.length >= 100, 'tools are missing');
}

async function repeat(times: number, work: () => Promise<unknown>): Promise<void> {
  for (let done = 0; done < times; done += 20) await Promise.all(Array.from({ length: 20 }, work));
}

async function timelineGrowth(app: App): Promise<Row> {
  const store = await startSizedStore({});
  const exporter = async (events: number): Promise<() => Promise<void>> => {
    const { id } = (await app.api('POST', '/sessions')).body;
    await repeat(events, () => search(app, store.url, id));
    return async () =>
      check((await app.api('GET', `/sessions/${id}/export`)).body.events.length === events, 'events are missing');
  };
  const ms = await interleave({ small: await exporter(100), large: await exporter(1000) }, ROUNDS);
  store.close();
  return ratioRow('time to export 1,000 events against 100', ms.large, ms.small, MOST);
}

async function resultsGrowth(many: App): Promise<Row> {
  const few = await startApp();
  const fill = (app: App, count: number): Promise<void> =>
    repeat(count, () => app.api('POST', '/inspect/discover', { manifest: {} }));
  const page = async (app: App): Promise<void> =>
    check((await app.api('GET', '/results')).body.results.length === 50, 'a short page');
  await fill(few, 200);
  await fill(many, 2000);
  const ms = await interleave({ few: () => page(few), many: () => page(many) }, { rounds: 100, warmUp: 50 });
  await few.stop();
  return ratioRow('a page of 2,000 results against one of 200', ms.many, ms.few, 1.25);
}

export default async function run(): Promise<Row[]> {
  const app = await startApp();
  try {
    return [
      ...(await growth(
        '1,000 tools against 100',
        [{ tools: 100 }, { tools: 1000 }],
        (domain) => listOverApi(app, domain),
        (domain) => listTools({ domain }, requestContext),
      )),
      ...(await growth(
        'a 3.5 MB reply against 0.35 MB',
        [{ products: 600 }, { products: 6000 }],
        (domain) => search(app, domain),
        (domain) => callTool({ domain, ...SEARCH }, requestContext),
      )),
      await timelineGrowth(app),
      await resultsGrowth(app),
    ];
  } finally {
    await app.stop();
  }
}
