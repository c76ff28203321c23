import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ModelKey, Provider } from '../../workers/contract/runs.ts';
import { PROVIDERS } from '../../workers/core/agent/providers/addresses.ts';
import { api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { Form, SelectField, TextField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { toast } from '../ui/toast.tsx';
import { PROVIDER_OPTIONS } from './contender-fields.tsx';
import './agent.css';

export function ModelKeysSection(): VNode {
  const saved = useLoad((signal) => api.get<{ keys: ModelKey[] }>('/model-keys', signal));
  return (
    <>
      <Card
        title="Model keys"
        lead="For agent runs. Each is encrypted, never shown again, and sent only to the address it was saved with."
        flush
      >
        <Loaded load={saved}>
          {({ keys }) =>
            keys.length === 0 ? (
              <Empty title="No keys are saved">A key can also be given for one run.</Empty>
            ) : (
              <table>
                <thead>
                  <tr>
                    <th>Provider</th>
                    <th>Key</th>
                    <th>
                      <span class="sr-only">Actions</span>
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {keys.map((key) => (
                    <KeyRow key={key.provider} saved={key} onDeleted={saved.reload} />
                  ))}
                </tbody>
              </table>
            )
          }
        </Loaded>
      </Card>
      <NewKey onSaved={saved.reload} />
    </>
  );
}

function KeyRow({ saved, onDeleted }: { saved: ModelKey; onDeleted: () => void }): VNode {
  const { title, baseUrl } = PROVIDERS[saved.provider];
  const remove = useAction(async () => {
    const body = 'Runs that rely on it will ask for a key. It stays valid at the provider.';
    if (!(await confirm({ title: `Delete the ${title} key?`, body, action: 'Delete' }))) return;
    await api.delete(`/model-keys/${saved.provider}`);
    onDeleted();
  });
  return (
    <tr>
      <td class="run-wrap">
        {title}
        <div class="muted small mono">{saved.base_url ?? baseUrl}</div>
        <ErrorNotice error={remove.error} />
      </td>
      <td class="mono num">••••{saved.hint}</td>
      <td class="right">
        <Button
          small
          variant="quiet"
          icon="trash"
          label={`Delete the ${title} key`}
          busy={remove.busy}
          onClick={() => remove.run()}
        />
      </td>
    </tr>
  );
}

function NewKey({ onSaved }: { onSaved: () => void }): VNode {
  const [provider, setProvider] = useState<Provider>('openai');
  const [key, setKey] = useState('');
  const [address, setAddress] = useState('');
  const { baseUrl, exampleUrl } = PROVIDERS[provider];
  const save = useAction(async () => {
    await api.put(`/model-keys/${provider}`, { api_key: key, base_url: address.trim() || undefined });
    setKey('');
    setAddress('');
    toast('The key is saved.');
    onSaved();
  });
  return (
    <Card title="Save a key" lead="It replaces any earlier key for the provider.">
      <Form onSubmit={() => save.run()}>
        <div class="columns">
          <SelectField label="Provider" value={provider} options={PROVIDER_OPTIONS} onValue={setProvider} />
          <TextField label="API key" type="password" autocomplete="off" required value={key} onValue={setKey} />
          <TextField
            label="Address"
            mono
            required={!baseUrl}
            placeholder={baseUrl ?? exampleUrl}
            value={address}
            onValue={setAddress}
          />
        </div>
        <ErrorNotice error={save.error} />
        <div>
          <Button type="submit" variant="primary" busy={save.busy}>
            Save the key
          </Button>
        </div>
      </Form>
    </Card>
  );
}
