import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Exchange } from '../../workers/contract/common.ts';
import { tryParse } from '../../workers/core/json.ts';
import { plural } from '../../workers/core/text.ts';
import { formatDuration } from '../lib/format.ts';
import { Snippet } from '../ui/copy.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { Notice } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { Segmented } from '../ui/tabs.tsx';

/** Shared, so that the choice stays put from one exchange to the next. */
const bodyForm = signal<'pretty' | 'raw'>('pretty');
const FORMS = [
  { value: 'pretty', label: 'Pretty' },
  { value: 'raw', label: 'Raw' },
] as const;

/** The JSON of a body, or of each message of an event stream. */
function documentsIn(body: string): unknown[] {
  const whole = tryParse(body);
  if (whole !== undefined) return [whole];
  const lines = body.split('\n').filter((line) => line.startsWith('data:'));
  return lines
    .slice(-20)
    .map((line) => tryParse(line.slice(5)))
    .filter((value) => value !== undefined);
}

interface MessageProps {
  firstLine: string;
  headers: Record<string, string>;
  body: string | null;
  truncated?: boolean;
  folded?: string;
}

function Message({ firstLine, headers, body, truncated, folded }: MessageProps): VNode {
  const documents = useMemo(() => documentsIn(body ?? ''), [body]);
  const pretty = bodyForm.value === 'pretty' && documents.length > 0;
  const entries = Object.entries(headers);
  return (
    <div class="stack tight">
      <div class="row nowrap">
        <code class="grow">{firstLine}</code>
        {documents.length > 0 && (
          <Segmented
            label="Show the body"
            options={FORMS}
            value={bodyForm.value}
            onValue={(form) => {
              bodyForm.value = form;
            }}
          />
        )}
      </div>
      <Fold summary={<span class="muted small">{plural(entries.length, 'header')}</span>}>
        <dl class="facts mono">
          {entries.map(([name, value]) => (
            <>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </>
          ))}
        </dl>
      </Fold>
      {truncated && <Notice>The body was longer than we keep. This is its start.</Notice>}
      {pretty && documents.map((value, index) => <JsonView key={index} value={value} folded={folded} />)}
      {!pretty && (body ? <Snippet text={body} label="the body" /> : <p class="muted small">No body.</p>)}
    </div>
  );
}

export function RequestView({ exchange: { request } }: { exchange: Exchange }): VNode {
  return <Message firstLine={`${request.method} ${request.url}`} {...request} />;
}

export function ResponseView({ exchange }: { exchange: Exchange }): VNode {
  const { response, duration_ms: duration, wait_ms: wait } = exchange;
  if (!response) return <p class="muted">No response came. The attempt took {formatDuration(duration)}.</p>;
  const waiting = wait === undefined ? '' : ` (${formatDuration(wait)} waiting)`;
  return (
    <Message
      firstLine={`HTTP ${response.status} in ${formatDuration(duration)}${waiting}`}
      {...response}
      folded={exchange.transport === 'manifest' ? undefined : 'ucp'}
    />
  );
}
