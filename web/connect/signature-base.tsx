import type { VNode } from 'preact';
import type { Failure } from '../../workers/contract/common.ts';
import { CopyButton } from '../ui/copy.tsx';
import './connect.css';

/** The text that was signed, with the line at fault marked. */
export function SignatureBase({ base, component }: NonNullable<Failure['signature']>): VNode {
  const isAtFault = (line: string): boolean =>
    line.startsWith(`"${component}"`) || (line.startsWith('"@signature-params"') && line.includes(`;${component}=`));
  return (
    <div class="stack tight grow">
      <div class="row between">
        <strong>Signature base</strong>
        {base && <CopyButton text={base} label="Copy the signature base" />}
      </div>
      {base && (
        <pre class="code-block signature-base">
          {base
            .split('\n')
            .map((line) => (isAtFault(line) ? <mark key={line}>{line}</mark> : <span key={line}>{line}</span>))}
        </pre>
      )}
      <p>
        {component ? (
          <>
            At fault: <code>{component}</code>
          </>
        ) : (
          "No single component could be blamed. Compare each line with the store's own."
        )}
      </p>
    </div>
  );
}
