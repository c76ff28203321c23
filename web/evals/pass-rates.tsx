import type { VNode } from 'preact';
import type { Evaluation, ModelResult } from '../../workers/contract/evals.ts';
import {
  contenderName,
  describeFailures,
  describeInterval,
  describeMissing,
  percent,
} from '../../workers/core/evals/words.ts';
import { formatCount } from '../../workers/core/text.ts';
import { formatDuration } from '../lib/format.ts';
import { Card } from '../ui/page.tsx';
import { Verdict } from '../ui/verdict.tsx';

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const GATES = {
  pass: { status: 'pass', label: 'Meets the minimum' },
  fail: { status: 'fail', label: 'Below the minimum' },
  inconclusive: { status: 'skip', label: 'Undecided' },
} as const;

const at = (rate: number): string => `${rate * 100}%`;

/** The drawing only repeats the words beside it, so a screen reader skips it. */
function Rate({ model, minimum }: { model: ModelResult; minimum: number | null }): VNode {
  const {
    name,
    connection,
    pass_rate: rate,
    passed,
    trials,
    interval: [low = 0, high = 1],
  } = model;
  return (
    <li>
      <p class="row between">
        <strong class="run-wrap">
          {minimum !== null && <Verdict {...GATES[model.verdict]} />} {contenderName(name, connection)}
        </strong>
        {rate === null ? (
          <span class="muted">No trial counts</span>
        ) : (
          <span class="num">
            <strong>{percent(rate)}</strong>{' '}
            <span class="muted">
              {passed} of {trials}, interval {describeInterval(model)}
            </span>
          </span>
        )}
      </p>
      <div class="eval-track" aria-hidden="true">
        {rate !== null && <span class="eval-interval" style={{ left: at(low), width: at(high - low) }} />}
        {minimum !== null && <span class="eval-minimum" style={{ left: at(minimum) }} />}
        {rate !== null && <span class="eval-rate" style={{ left: at(rate) }} />}
      </div>
    </li>
  );
}

export function PassRates({ evaluation: { models, min_pass_rate: minimum } }: { evaluation: Evaluation }): VNode {
  const gate = minimum === null ? '' : ` The dashed line is the minimum, ${percent(minimum)}.`;
  return (
    <Card
      title="Pass rates"
      lead={`The dot is the rate, and the bar its 95% confidence interval. More trials narrow it.${gate}`}
    >
      <ul class="plain stack">
        {models.map((model) => (
          <Rate key={`${model.name} ${model.connection}`} model={model} minimum={minimum} />
        ))}
      </ul>
      <div class="eval-axis muted small num" aria-hidden="true">
        {TICKS.map((tick) => (
          <span key={tick}>{percent(tick)}</span>
        ))}
      </div>
    </Card>
  );
}

export function Costs({ models }: { models: ModelResult[] }): VNode {
  return (
    <Card
      title="Failures, tokens and time"
      lead="A store's fault counts against the rate. A provider's outage does not."
      flush
    >
      <table>
        <thead>
          <tr>
            <th>Model</th>
            <th>Failures by blame</th>
            <th class="right">Tokens a trial</th>
            <th class="right">Time a trial</th>
            <th class="right wide-only">Tokens in all</th>
          </tr>
        </thead>
        <tbody>
          {models.map((model) => (
            <tr key={`${model.name} ${model.connection}`}>
              <td class="run-wrap">{contenderName(model.name, model.connection)}</td>
              <td>
                {describeFailures(model)}
                <div class="muted small">{describeMissing(model)}</div>
              </td>
              <td class="right num">{model.mean_tokens === null ? '–' : formatCount(model.mean_tokens)}</td>
              <td class="right num">{model.mean_ms === null ? '–' : formatDuration(model.mean_ms)}</td>
              <td class="right num wide-only">{formatCount(model.tokens)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
