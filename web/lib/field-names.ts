import { humanize } from './format.ts';

/** The API's fields that the forms call something else. */
const LABELS = new Map([
  ['domain', 'Store'],
  ['address_country', 'Country'],
  ['address_region', 'Region'],
  ['max_turns', 'Most turns'],
  ['max_tokens', 'Most tokens'],
  ['allow_tools', 'Tools to allow'],
  ['ucp_version', 'UCP version'],
  ['base_url', 'Address'],
  ['api_key', 'API key'],
  ['webhook_url', 'Webhook'],
  ['text', 'Message'],
]);

/** A field of the API, such as `buyer_context.currency` or `runs.1.model.name`, as a form labels it. */
export function labelOf(field: string): string {
  const [name = field, parent] = field
    .split('.')
    .filter((step) => !/^\d+$/.test(step))
    .reverse();
  if (parent === 'headers') return `Header ${name}`;
  return LABELS.get(name) ?? humanize(name === 'name' && parent ? `${parent} name` : name);
}
