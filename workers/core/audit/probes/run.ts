import { operationFor } from '../../ucp/operations.ts';
import { MAX_REQUESTS } from '../pacer.ts';
import type { Recorder } from '../recorder.ts';
import { cartLane } from './cart.ts';
import { emptySearchLane, lookupLane, pagingLane, variantLane } from './catalog.ts';
import type { Bench, Ground } from './lane.ts';
import { negotiationLane } from './negotiation.ts';
import { orderLane } from './order.ts';
import { badInputLane, lifecycleLane } from './session.ts';

/** For what a misbehaving store makes us cancel that a sound one would have refused. */
const MARGIN = 2;

/**
 * Runs every probe that the journeys have made possible. The requests are shared out before any is sent, each lane
 * getting one transport before any gets a second, so that what is left untried does not depend on timing.
 */
export async function runProbes(recorder: Recorder, grounds: Ground[], servesProfiles: boolean): Promise<void> {
  const lanes = [
    lifecycleLane,
    cartLane,
    badInputLane,
    negotiationLane(servesProfiles),
    orderLane,
    lookupLane,
    variantLane,
    pagingLane,
    emptySearchLane,
  ];
  const active = new Set(
    recorder.link.store.capabilities.filter(({ status }) => status === 'active').map(({ name }) => name),
  );
  const work: { requests: number; run(): Promise<unknown> }[] = [];
  let spare = recorder.spare - MARGIN;
  for (const ground of grounds) {
    for (const { purposes, requests, plan } of lanes) {
      let isCutShort = false;
      const bench: Bench = {
        ...ground,
        recorder,
        has: (capability) => active.has(capability),
        // After a write that was lost, nobody knows what the store should be holding.
        async ask(purpose, tool, ...call) {
          if (isCutShort) return void recorder.omit('An earlier request of the probe got no answer.', purpose);
          const heard = await recorder.probe(purpose, ground.transport, tool, ...call);
          isCutShort ||= !heard && operationFor(tool)?.action === 'update';
          return heard;
        },
      };
      const run = requests > spare ? `The audit makes at most ${MAX_REQUESTS} requests.` : plan(bench);
      if (typeof run === 'string') recorder.omit(run, ...purposes);
      else {
        work.push({ requests, run });
        spare -= requests;
      }
    }
  }
  // Nothing may still be running when the audit tidies up, even if one lane has thrown.
  const outcomes = await Promise.allSettled(
    work.sort((one, other) => other.requests - one.requests).map(({ run }) => run()),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
