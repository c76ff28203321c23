import { isJanuary } from '../../ucp/dialect.ts';
import { type Action, operationOn } from '../../ucp/operations.ts';
import { formsFor } from './forms.ts';
import { type Bench, isAccepted, type Lane, MADE_UP_ID } from './lane.ts';

export const NO_SESSION = 'No checkout or booking was opened.';

export function toolFor({ session }: Bench, action: Action): string {
  return operationOn(session?.kind ?? 'checkout', action)?.tool ?? '';
}

export const lifecycleLane: Lane = {
  purposes: ['open', 'repeat', 'conflict', 'enlarge', 'replace', 'reread', 'cancel', 'cancel-again', 'update-canceled'],
  requests: 9,
  plan: (bench) => (bench.session ? () => probeLifecycle(bench, bench.session?.kind ?? 'checkout') : NO_SESSION),
};

async function probeLifecycle(bench: Bench, kind: string): Promise<void> {
  const { ask, recorder } = bench;
  const forms = formsFor(bench);
  const [create, update, cancel] = [toolFor(bench, 'create'), toolFor(bench, 'update'), toolFor(bench, 'cancel')];
  // Stores may compare raw bodies, so a retry keeps even its JSON-RPC id.
  const same = { idempotencyKey: crypto.randomUUID(), rpcId: crypto.randomUUID(), requestId: crypto.randomUUID() };
  const opened = await ask('open', create, { [kind]: forms.plain() }, same);
  const id = isAccepted(opened) && opened.resource.id;
  if (!opened || !id) return;
  if (bench.transport === 'mcp' && isJanuary(recorder.link.store.version)) {
    recorder.omit('Before 2026-04-08, creating over MCP takes no idempotency key.', 'repeat', 'conflict');
  } else if ((await ask('repeat', create, { [kind]: forms.plain() }, same))?.resource.id === id) {
    await ask('conflict', create, { [kind]: forms.enlarged() }, { idempotencyKey: same.idempotencyKey });
  } else recorder.omit('The store does not honour idempotency keys.', 'conflict');

  const enlarged = await ask('enlarge', update, { id, [kind]: forms.enlarged(opened.resource) });
  const plain = { id, [kind]: forms.plain(isAccepted(enlarged) ? enlarged.resource : opened.resource) };
  if (isAccepted(await ask('replace', update, plain))) await ask('reread', toolFor(bench, 'get'), { id });

  const canceled = await ask('cancel', cancel, { id });
  if (canceled?.resource.status !== 'canceled')
    return recorder.omit('Nothing could be canceled.', 'cancel-again', 'update-canceled');
  await ask('cancel-again', cancel, { id });
  await ask('update-canceled', update, plain);
}

export const badInputLane: Lane = {
  purposes: ['unknown-item', 'unknown-id', 'zero-quantity', 'overfill'],
  requests: 3,
  plan(bench) {
    if (!bench.session) return NO_SESSION;
    const { kind } = bench.session;
    const forms = formsFor(bench);
    const [asked, moot] =
      kind === 'booking' ? (['overfill', 'zero-quantity'] as const) : (['zero-quantity', 'overfill'] as const);
    bench.recorder.omit(`This does not apply to a ${kind}.`, moot);
    return () =>
      Promise.all([
        bench.ask('unknown-item', toolFor(bench, 'create'), { [kind]: forms.unknownItem }),
        bench.ask('unknown-id', toolFor(bench, 'get'), { id: MADE_UP_ID }),
        bench.ask(asked, toolFor(bench, 'create'), { [kind]: forms.absurd }),
      ]);
  },
};
