import type { RunInput } from '../../contract/runs.ts';
import { parseAddress } from '../http/address.ts';
import { hideCardData } from '../http/card-data.ts';
import type { NewRun } from './progress.ts';

/** What is shown of a run's input: no key, header, password or card number. */
export function newRun(ids: Pick<NewRun, 'id' | 'session_id' | 'comparison_id'>, input: RunInput): NewRun {
  const { domain, task, model, connection } = input;
  return {
    ...ids,
    domain: parseAddress(domain, 'domain').host,
    task: hideCardData(task),
    model: model === 'scripted' ? model : { provider: model.provider, name: model.name },
    connection,
    created_at: new Date().toISOString(),
  };
}
