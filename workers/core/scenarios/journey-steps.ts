import type { JourneyStep } from '../../contract/audits.ts';
import { asObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import type { Ending, PlannedCall, ShoppingTask, Stage } from '../shopper/journey.ts';
import { clip } from '../text.ts';
import type { Transport } from '../transports/connection.ts';
import { shippingMethod } from '../ucp/fulfillment.ts';
import { describeMessages, readErrorBody } from '../ucp/messages.ts';
import { saysUnknownItem } from '../ucp/unknown-item.ts';
import type { CallResult } from './scenario.ts';

export interface Move {
  call: PlannedCall;
  result: CallResult;
}

export interface JourneyRun {
  transport: Transport;
  task: ShoppingTask;
  moves: Move[];
  /** Absent while the journey goes on. */
  ending?: Ending;
  /** The audit itself stopped sending, so whatever failed last is not the store's doing. */
  interrupted?: boolean;
}

type StepResult = Omit<JourneyStep, 'step' | 'transport'>;

const STEPS = ['search', 'product', 'cart', 'checkout', 'details', 'shipping', 'ready', 'order'] as const;

function stepOf(stage: Stage): JourneyStep['step'] {
  return stage === 'address' ? 'details' : stage;
}

function skipped(detail: string): StepResult {
  return { status: 'skip', detail, exchange_id: null };
}

/** Why there was nothing to buy. A store that turns down an id from its own catalog has failed instead. */
export function lackOfItem({ ending, task, moves }: JourneyRun): string | undefined {
  const last = moves.at(-1)?.result;
  const said = last && !last.accepted ? readErrorBody(last.payload ?? last.failure?.store_message) : [];
  const isFirstRefusal = ending?.ending === 'stuck' && !moves.some(({ result }) => result.accepted);
  if (task.itemId && isFirstRefusal && said.some(saysUnknownItem))
    return `The store did not find the item "${clip(task.itemId, 80)}".`;
  if (ending?.ending !== 'no_item') return undefined;
  const isSoldOut = last?.resource.messages.some(({ code }) => /stock|inventory/.test(code ?? ''));
  if (ending.stage !== 'search')
    return task.itemId || isSoldOut || last?.outcome === 'accepted' ? ending.say : undefined;
  if (moves.length === 0) return 'The store has no search that may be called, and no item was given.';
  return `Nothing on sale was found by searching for ${task.queries
    .filter(Boolean)
    .map((query) => toJson(clip(query, 40)))
    .join(', ')}.`;
}

/** The journey so far as a list of steps; once it has ended, with the steps that it did not take. */
export function stepsOf(run: JourneyRun): JourneyStep[] {
  return STEPS.flatMap((step) => {
    const verdict = step === 'ready' ? readiness(run) : stageResult(run, step);
    const shown = verdict ?? (run.ending && skipped(whyNotTaken(run, step)));
    return shown ? [{ step, transport: run.transport, ...shown }] : [];
  });
}

export function namesCart({ call }: Move): boolean {
  return 'cart_id' in asObject(call.arguments.checkout);
}

/** A cart that no checkout can be made from has failed, though the journey went on without it. */
function uselessCart({ moves }: JourneyRun): StepResult | undefined {
  const opened = moves.findLast(({ call }) => call.tool === 'create_checkout');
  const refused = moves.findLast(namesCart)?.result;
  if (!opened?.result.accepted || !refused || refused.accepted) return undefined;
  const said = clip(refused.failure?.message ?? describeMessages(refused.resource.messages), 400);
  const detail = `create_checkout refuses the cart that create_cart made, and works without it. ${said}`;
  return { status: 'fail', detail, exchange_id: refused.exchangeId };
}

function stageResult(run: JourneyRun, step: JourneyStep['step']): StepResult | undefined {
  const useless = step === 'cart' && uselessCart(run);
  if (useless) return useless;
  const moves = run.moves.filter(({ call }) => stepOf(call.stage) === step);
  const move = moves.at(-1);
  if (!move) return undefined;
  const { call, result } = move;
  const exchange_id = result.exchangeId;
  const said = clip(
    result.failure?.message ?? describeMessages(result.resource.messages.filter(({ type }) => type === 'error')),
    400,
  );
  const isDone =
    step === 'order' ? result.resource.status === 'completed' || run.ending?.ending === 'handoff' : result.accepted;
  if (isDone)
    return { status: 'pass', detail: step === 'order' ? (run.ending?.say ?? call.say) : call.say, exchange_id };
  const wasTurnedDown = result.outcome !== 'crashed' && result.outcome !== 'unanswered';
  const excuse =
    (run.interrupted && result.exchangeId === null && 'The audit stopped first.') ||
    lackOfItem(run) ||
    (step === 'order' &&
      result.resource.status === 'complete_in_progress' &&
      'The store is still processing the payment.') ||
    (step === 'order' &&
      wasTurnedDown &&
      !run.task.payment &&
      `The test payment was not accepted, so give a real one as \`payment\`. ${said}`) ||
    (step === 'details' &&
      wasTurnedDown &&
      run.ending?.ending !== 'stuck' &&
      'The store took no address, and needs none.');
  return excuse
    ? { ...skipped(excuse), exchange_id }
    : { status: 'fail', detail: `${call.tool} did not succeed. ${said}`.trim(), exchange_id };
}

function readiness({ ending, moves }: JourneyRun): StepResult | undefined {
  const last = moves.findLast(({ call }) => call.stage !== 'order')?.result;
  const payment = moves.findLast(({ call }) => call.stage === 'order')?.result;
  const verdict = (status: StepResult['status'], detail: string): StepResult => ({
    status,
    detail,
    exchange_id: last?.exchangeId ?? null,
  });
  if (ending?.ending === 'ready') return verdict('pass', ending.say);
  if (payment && (last?.resource.status === 'ready_for_complete' || payment.resource.status === 'completed')) {
    return verdict('pass', 'The store was ready to take payment.');
  }
  if (ending?.ending === 'handoff') return verdict('pass', 'The store hands over to the buyer at its continue_url.');
  if (last?.outcome !== 'accepted' || (ending?.ending !== 'stuck' && ending?.ending !== 'ordered')) return undefined;
  const { id, status, messages, continueUrl } = last.resource;
  if (id === null) return verdict('fail', 'The reply has no id.');
  if (status === 'requires_escalation') {
    const lack = continueUrl
      ? `its continue_url, "${clip(continueUrl, 80)}", is not absolute`
      : 'gives no continue_url';
    return verdict('fail', `The store hands over to the buyer, but ${lack}.`);
  }
  const errors = messages.filter(({ type }) => type === 'error');
  // A store may stay incomplete until it has a payment instrument, which is as far as an agent gets without paying.
  if (status === 'incomplete' && errors.every(({ path, code }) => /payment/.test(`${path} ${code}`))) {
    if (errors.length > 0) return verdict('pass', 'Only the payment is missing.');
    return verdict(
      'skip',
      'The checkout stays incomplete and does not say why. It may be waiting for payment, which only a purchase would show.',
    );
  }
  const said = errors.length > 0 ? ` The store says: ${clip(describeMessages(errors), 400)}` : '';
  return verdict('fail', `With everything given, the status is ${clip(status ?? 'missing', 40)}.${said}`);
}

function whyNotTaken(run: JourneyRun, step: JourneyStep['step']): string {
  const { task, ending, moves } = run;
  if (task.itemId && (step === 'search' || step === 'product')) return 'An item was given.';
  if (step === 'product' && stageResult(run, 'search')?.status === 'fail') return 'The search failed.';
  if (step === 'order' && ending?.withheld) return ending.withheld;
  if (step === 'order' && ending?.ending === 'ready')
    return 'Paying needs `--allow-purchase`, which places one order, or `--sandbox`.';
  if (step === 'order' && ending?.ending === 'handoff') return "The buyer finishes on the store's own page.";
  const last = moves.at(-1);
  const groups = shippingMethod(last?.result.payload)?.groups ?? [];
  if (step === 'shipping' && groups.some(({ selectedOptionId }) => selectedOptionId))
    return 'The store selected a shipping option itself.';
  const reached = STEPS.indexOf(stepOf(last?.call.stage ?? 'search'));
  // A checkout that takes no address goes straight to being ready, or not.
  const wasPassedOver = step !== 'order' && last?.call.stage === 'checkout' && readiness(run) !== undefined;
  const wasCutShort = !wasPassedOver && (ending?.ending === 'stuck' || ending?.ending === 'no_item');
  return wasCutShort && STEPS.indexOf(step) >= reached
    ? (lackOfItem(run) ?? 'The journey ended before this.')
    : 'This store has no such step.';
}
