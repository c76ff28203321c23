import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Ability, NewToken } from '../../workers/contract/tokens.ts';
import { DAY_MS } from '../../workers/core/time.ts';
import { API_ROOT, api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Checkbox, Form, SelectField, TextField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';

const ABILITIES: Record<Ability, string> = {
  inspect: 'Discover, list and call; sessions, results and audits',
  agent: 'Agent runs',
  monitors: 'Monitors',
  manage: 'Tokens and settings',
};
const LIFETIMES = [
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: 'never', label: 'Never' },
];

function TokenForm({ onMade }: { onMade: (token: NewToken) => void }): VNode {
  const [name, setName] = useState('');
  const [abilities, setAbilities] = useState(['inspect']);
  const [days, setDays] = useState('90');
  const make = useAction(async () => {
    const expiry = days === 'never' ? null : new Date(Date.now() + Number(days) * DAY_MS).toISOString();
    onMade(await api.post<NewToken>('/tokens', { name, abilities, expires_at: expiry }));
  });
  return (
    <Form onSubmit={make.run}>
      <div class="columns">
        <TextField label="Name" required maxLength={100} placeholder="CI" value={name} onValue={setName} />
        <SelectField label="Expires" options={LIFETIMES} value={days} onValue={setDays} />
      </div>
      <fieldset>
        <legend class="small">
          <strong>Abilities</strong>
        </legend>
        {Object.entries(ABILITIES).map(([ability, hint]) => (
          <Checkbox
            key={ability}
            label={<code>{ability}</code>}
            hint={hint}
            checked={abilities.includes(ability)}
            onValue={(on) =>
              setAbilities(on ? [...abilities, ability] : abilities.filter((other) => other !== ability))
            }
          />
        ))}
      </fieldset>
      <ErrorNotice error={make.error} />
      <div class="row end">
        <Button type="submit" variant="primary" busy={make.busy} disabled={abilities.length === 0}>
          Make the token
        </Button>
      </div>
    </Form>
  );
}

function firstRequest(token: string): string {
  const lines = [
    `curl ${location.origin}${API_ROOT}/inspect/discover`,
    `-H 'Authorization: Bearer ${token}'`,
    `--json '{"domain":"flower-shop.local"}'`,
  ];
  return lines.join(' \\\n  ');
}

export function NewTokenDialog({ onClose }: { onClose: () => void }): VNode {
  const [made, setMade] = useState<NewToken>();
  if (!made)
    return (
      <Dialog key="form" title="New token" onClose={onClose}>
        <TokenForm onMade={setMade} />
      </Dialog>
    );
  return (
    <Dialog key="made" title="Copy your token" wide onClose={onClose}>
      <p class="muted">It is shown only this once.</p>
      <Snippet text={made.token} label="the token" />
      {made.abilities.includes('inspect') && <Snippet text={firstRequest(made.token)} label="a first request" />}
      <div class="row end">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
