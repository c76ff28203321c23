import type { VNode } from 'preact';
import type { Quality } from '../../workers/contract/tools.ts';
import { formatCount } from '../../workers/core/text.ts';
import { Fix, Prose } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { SEVERITY_TONES, Verdict } from '../ui/verdict.tsx';

export function QualityFindings({ quality }: { quality: Quality }): VNode {
  return (
    <div class="stack tight">
      <p class="muted">
        Scores {Math.round(quality.score * 100)} out of 100, and costs a model about {formatCount(quality.tokens)}{' '}
        tokens to read.{quality.score === 1 && ' Nothing to fix.'}
      </p>
      <div>
        {quality.findings.map(({ rule, severity, path, message, fix }, index) => (
          <Fold
            key={index}
            open={index === 0}
            summary={
              <>
                <Verdict status={SEVERITY_TONES[severity]} />
                <span>
                  <Prose text={message} />
                </span>
              </>
            }
          >
            <Fix text={fix} />
            <code class="muted">
              {rule} at {path}
            </code>
          </Fold>
        ))}
      </div>
    </div>
  );
}
