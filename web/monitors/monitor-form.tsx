import type { VNode } from 'preact';
import type { Depth, MonitorInput } from '../../workers/contract/monitors.ts';
import { limits } from '../../workers/core/limits.ts';
import { ApiError } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { Button } from '../ui/button.tsx';
import { Form, SelectField, TextArea, TextField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { StorePicker } from '../ui/store-picker.tsx';
import { DEPTH_NAMES, everyInterval } from './words.ts';

const INTERVALS = [5, 15, 30, 60, 180, 360, 720, 1440];
const DEPTH_HINTS: Record<Depth, string> = {
  health: 'Grades the profile, and makes one harmless read over each transport.',
  tools: 'Also lists the tools and grades their schemas.',
  audit: 'Also walks to checkout. Hourly at most, and never places an order.',
};

type MonitorSettings = Required<
  Pick<MonitorInput, 'domain' | 'depth' | 'interval_minutes' | 'webhook_url' | 'scenario'>
>;

interface FormProps {
  initial: MonitorSettings;
  action: string;
  onSave: (settings: MonitorSettings) => Promise<void>;
}

export function MonitorForm({ initial, action, onSave }: FormProps): VNode {
  const [settings, setSettings] = useDraft(`monitor ${location.pathname}`, initial, { given: initial, secret: true });
  const change = (changes: Partial<MonitorSettings>): void => setSettings((last) => ({ ...last, ...changes }));
  const save = useAction(() =>
    onSave({
      ...settings,
      webhook_url: settings.webhook_url?.trim() || null,
      scenario: settings.scenario?.trim() ? settings.scenario : null,
    }).then(() => setSettings(undefined)),
  );
  const errorAt = (name: string): string | undefined =>
    save.error instanceof ApiError ? save.error.fields.find(({ field }) => field === name)?.message : undefined;
  const floorFor = (depth: Depth, scenario = settings.scenario): number =>
    depth === 'audit' || scenario?.trim() ? limits.minAuditIntervalMinutes : 0;
  const intervals = [...new Set([...INTERVALS, initial.interval_minutes])].sort((a, b) => a - b);

  return (
    <Form onSubmit={save.run}>
      <StorePicker value={settings.domain} onValue={(domain) => change({ domain })} error={errorAt('domain')} />
      <div class="columns">
        <SelectField
          label="What to check"
          hint={DEPTH_HINTS[settings.depth]}
          value={settings.depth}
          options={Object.entries(DEPTH_NAMES).map(([value, label]) => ({ value: value as Depth, label }))}
          onValue={(depth) => change({ depth, interval_minutes: Math.max(settings.interval_minutes, floorFor(depth)) })}
        />
        <SelectField
          label="How often"
          value={String(settings.interval_minutes)}
          options={intervals.map((minutes) => ({
            value: String(minutes),
            label: everyInterval(minutes).replace('e', 'E'),
            disabled: minutes < floorFor(settings.depth),
          }))}
          onValue={(minutes) => change({ interval_minutes: Number(minutes) })}
        />
      </div>
      <TextField
        label="Webhook for alerts (optional)"
        hint="Told when the store goes down, recovers, drops a grade or makes a breaking change. A Slack address gets a readable message."
        placeholder="https://hooks.slack.com/services/…"
        mono
        value={settings.webhook_url ?? ''}
        error={errorAt('webhook_url')}
        onValue={(webhook_url) => change({ webhook_url })}
      />
      <TextArea
        label="Scenario (optional)"
        hint="A test, as on the Tests page. The check fails when it misses an expectation. Hourly at most, and it may not pay."
        rows={settings.scenario ? 8 : 2}
        value={settings.scenario ?? ''}
        onValue={(scenario) =>
          change({
            scenario,
            interval_minutes: Math.max(settings.interval_minutes, floorFor(settings.depth, scenario)),
          })
        }
      />
      {!errorAt('domain') && !errorAt('webhook_url') && <ErrorNotice error={save.error} />}
      <div class="row">
        <Button type="submit" variant="primary" busy={save.busy}>
          {action}
        </Button>
      </div>
    </Form>
  );
}
