import { ORDER } from '../../ucp/capabilities.ts';
import { isJanuary } from '../../ucp/dialect.ts';
import { formsFor } from './forms.ts';
import type { Lane } from './lane.ts';
import { toolFor } from './session.ts';

export const orderLane: Lane = {
  purposes: ['update-completed', 'order-anonymous'],
  requests: 2,
  plan(bench) {
    const { ask, recorder, session } = bench;
    if (session?.last.status !== 'completed') return 'No order was placed.';
    const { kind, last } = session;
    const { store } = recorder.link;
    const isReadable = kind === 'checkout' && bench.has(ORDER) && !isJanuary(store.version) && last.order !== null;
    if (!isReadable) recorder.omit('The store has no way to read an order.', 'order-anonymous');

    return () =>
      Promise.all([
        ask('update-completed', toolFor(bench, 'update'), { id: last.id, [kind]: formsFor(bench).enlarged(last) }),
        isReadable && ask('order-anonymous', 'get_order', { id: last.order?.id }, { profileUrl: null }),
      ]);
  },
};
