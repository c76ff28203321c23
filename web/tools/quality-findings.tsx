import type { VNode } from 'preact';
import type { Quality } from '../../workers/contract/tools.ts';
import { formatCount } from '../../workers/core/text.ts';
import { Fix } from '../ui/notice.tsx';
import { SEVERITY_TONES } from '../ui/verdict.tsx';
import { VerdictFold } from '../ui/verdict-fold.tsx';

export function QualityFindings({ quality }: { quality: Quality }): VNode {
  return (
    <div class="stack tight">
      <p class="muted">
        Scores {Math.round(quality.score * 100)} out of 100, and costs a model about {formatCount(quality.tokens)}{' '}
        tokens to read.{quality.score === 1 && ' Nothing to fix.'}
      </p>
      <div>
        {quality.findings.map(({ rule, severity, path, message, fix }, index) => (
          <VerdictFold key={index} open={index === 0} status={SEVERITY_TONES[severity]} heading={message}>
            <Fix text={fix} />
            <code class="muted">
              {rule} at {path}
            </code>
          </VerdictFold>
        ))}
      </div>
    </div>
  );
}
