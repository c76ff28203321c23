import type { VNode } from 'preact';
import type { Quality, QualityFinding, Tool } from '../../workers/contract/tools.ts';
import { plural } from '../../workers/core/text.ts';
import { setQuery } from '../lib/navigation.ts';
import { GRADE_TONES, GradeWheel } from '../ui/grade.tsx';
import { Fix, Prose } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { SEVERITY_TONES, Verdict } from '../ui/verdict.tsx';

const SEVERITIES = ['error', 'warning', 'info'];
const TOOLS_NAMED = 24;
const RIM_PIECES = 100;

interface Cause {
  /** The first finding of its rule, which stands for the rest. */
  example: QualityFinding;
  count: number;
  tools: Set<string>;
}

/** One entry for each rule, however many tools break it. The gravest and commonest come first. */
function causesOf(list: Quality, tools: readonly Tool[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const { name, quality } of [{ name: undefined, quality: list }, ...tools]) {
    for (const finding of quality.findings) {
      const cause = causes.get(finding.rule) ?? { example: finding, count: 0, tools: new Set() };
      cause.count++;
      if (name !== undefined) cause.tools.add(name);
      causes.set(finding.rule, cause);
    }
  }
  const rank = ({ example }: Cause): number => SEVERITIES.indexOf(example.severity);
  return [...causes.values()].sort((a, b) => rank(a) - rank(b) || b.count - a.count);
}

function CauseFold({ cause: { example, count, tools } }: { cause: Cause }): VNode {
  const summary = (
    <>
      <Verdict status={SEVERITY_TONES[example.severity]} />
      <code>{example.rule}</code>
      <span class="muted">
        {tools.size > 0 ? `${plural(count, 'time')}, in ${plural(tools.size, 'tool')}` : 'the list as a whole'}
      </span>
    </>
  );
  return (
    <Fold open summary={summary}>
      <p>
        {count > 1 && <span class="muted">For example: </span>}
        <Prose text={example.message} />
      </p>
      <Fix text={example.fix} />
      <div class="row">
        {[...tools].slice(0, TOOLS_NAMED).map((tool) => (
          <button
            key={tool}
            type="button"
            class="pill mono"
            onClick={() => setQuery({ view: 'tools', tool }, { push: true })}
          >
            <span class="truncate">{tool}</span>
          </button>
        ))}
        {tools.size > TOOLS_NAMED && <span class="muted">and {tools.size - TOOLS_NAMED} more</span>}
      </div>
    </Fold>
  );
}

/** How well a whole tool list reads to a model. */
export function QualityReport({ quality, tools }: { quality: Quality; tools: readonly Tool[] }): VNode {
  const causes = causesOf(quality, tools);
  const everyNth = Math.ceil(tools.length / RIM_PIECES);
  const verdicts = tools
    .map((tool) => GRADE_TONES[tool.quality.grade])
    .sort()
    .filter((_, index) => index % everyNth === 0);
  return (
    <div class="stack">
      <div class="row nowrap score">
        <GradeWheel grade={quality.grade} verdicts={verdicts} />
        <div>
          <p>
            <strong class="num">{Math.round(quality.score * 100)}</strong> out of 100
          </p>
          <p class="muted">
            A model reads about {plural(quality.tokens, 'token')} to learn {plural(tools.length, 'tool')}.{' '}
            {causes.length === 0 ? 'Nothing to fix.' : `${plural(causes.length, 'thing')} to fix.`}
          </p>
        </div>
      </div>
      <div>
        {causes.map((cause) => (
          <CauseFold key={cause.example.rule} cause={cause} />
        ))}
      </div>
    </div>
  );
}
