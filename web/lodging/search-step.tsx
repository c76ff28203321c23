import type { VNode } from 'preact';
import type { CallReply } from '../../workers/contract/call.ts';
import { asString, type JsonObject, objectsIn } from '../../workers/core/json.ts';
import { DAY_MS } from '../../workers/core/time.ts';
import { readDescription } from '../../workers/core/ucp/products.ts';
import { buyerContext } from '../rail/buyer-context.tsx';
import { type Journey, useStoreDraft } from '../shop/journey.ts';
import { FailedSearch } from '../shop/store-messages.tsx';
import { type PastCall, wasAnswered } from '../shop/store-state.ts';
import { filledIn } from '../shop/text-fields.tsx';
import { Button } from '../ui/button.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { SafeImage } from '../ui/safe.tsx';
import { Empty } from '../ui/states.tsx';
import { describeAddress, imageOf, latestSearch, propertiesIn, SEARCH } from './booking.ts';
import '../shop/cards.css';

/** REST lists only UCP's operations, so there the search is tried over MCP until the store says that it has none. */
function canSearch({ transport, has, store, history }: Journey): boolean {
  if (transport === 'mcp') return has(SEARCH);
  const refused = history.some(({ tool, failure }) => tool === SEARCH && failure?.code === 'tool_not_found');
  return !refused && (store.discovery?.endpoints.some((endpoint) => endpoint.transport === 'mcp') ?? false);
}

function daysAhead(days: number): string {
  return new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);
}

function PropertyCard({ property, onOpen }: { property: JsonObject; onOpen: () => void }): VNode {
  const name = asString(property.name) ?? asString(property.id);
  const rates = objectsIn(property.stays).length;
  return (
    <article class="card offer-card" aria-label={name}>
      <SafeImage src={imageOf(property)} alt="" class="offer-card-image" />
      <div class="stack offer-card-body">
        <div class="stack tight">
          <h3>{name}</h3>
          <p class="small">{describeAddress(property.address)}</p>
          <p class="muted small offer-card-about">{readDescription(property.description)}</p>
        </div>
        <Button class="offer-card-foot" disabled={rates === 0} onClick={onOpen}>
          {rates === 0 ? 'No rooms free' : `See ${rates} ${rates === 1 ? 'rate' : 'rates'}`}
        </Button>
      </div>
    </article>
  );
}

interface ResultsProps extends Pick<SearchStepProps, 'journey' | 'onProperty'> {
  search: PastCall;
  /** The form no longer has the dates and guests of that search. */
  isEdited: boolean;
}

function Results({ journey, search, isEdited, onProperty }: ResultsProps): VNode {
  const properties = propertiesIn(search);
  if (!wasAnswered(search)) return <FailedSearch journey={journey} search={search} />;
  if (isEdited) return <Empty title="The dates or guests have changed">Search again to see what is free.</Empty>;
  if (properties.length === 0) return <Empty title="No property matches">Try another place, or leave it empty.</Empty>;
  return (
    <div class="offer-grid">
      {properties.map((property, index) => (
        <PropertyCard key={index} property={property} onOpen={() => onProperty(property.id)} />
      ))}
    </div>
  );
}

interface SearchStepProps {
  journey: Journey;
  onProperty: (id: unknown) => void;
  onStay: (propertyId: unknown, stay: JsonObject) => void;
}

export function SearchStep({ journey, onProperty, onStay }: SearchStepProps): VNode {
  const search = latestSearch(journey);
  const [typed, setTyped] = useStoreDraft<Record<string, string>>(journey, 'stay', {});
  const [prefersIds, setPrefersIds] = useStoreDraft(journey, 'by ids', false);
  const searchable = canSearch(journey);
  const byIds = prefersIds || !searchable;
  const defaults: JsonObject = {
    start_date: daysAhead(30),
    end_date: daysAhead(32),
    adults: 2,
    children: 0,
    ...search?.arguments,
  };
  const read = (name: string): string => typed[name] ?? String(defaults[name] ?? '');
  const field = (name: string): { value: string; onValue: (value: string) => void } => ({
    value: read(name),
    onValue: (value) => setTyped({ ...typed, [name]: value }),
  });

  function submit(): void {
    const stay_dates = { start_date: read('start_date'), end_date: read('end_date') };
    const party = { adults: Number(read('adults')), children: Number(read('children')) };
    if (byIds) {
      const ids = { accommodation_type: filledIn({ id: read('room') }), rate_plan: filledIn({ id: read('rate') }) };
      const occupancy = { ...party, total: party.adults + party.children };
      onStay(read('property').trim(), { ...filledIn({ id: read('stay') }), ...ids, stay_dates, occupancy });
      return;
    }
    const overMcp = (tool: string, args: JsonObject): Promise<CallReply> =>
      journey.visit(
        '/inspect/call',
        { ...journey.store.target, tool, arguments: args, transport: 'mcp', buyer_context: buyerContext.peek() },
        `Calling ${tool}`,
      );
    const call = { tool: SEARCH, arguments: { ...filledIn({ query: read('query') }), ...stay_dates, ...party } };
    journey.act(['search', call], () => call, { via: overMcp });
  }

  const isEdited = ['start_date', 'end_date', 'adults', 'children'].some(
    (name) => read(name) !== String(defaults[name]) && Number(read(name)) !== defaults[name],
  );
  return (
    <>
      <Form label="Find a stay" onSubmit={submit}>
        {byIds && (
          <div class="journey-fields">
            <TextField label="Property id" mono required {...field('property')} />
            <TextField label="Room type id" mono required={!read('stay')} {...field('room')} />
            <TextField label="Rate id" mono required={!read('stay')} {...field('rate')} />
            <TextField label="Or a stay id" mono {...field('stay')} />
          </div>
        )}
        <div class="journey-fields">
          {!byIds && <TextField label="Where" type="search" placeholder="Anywhere" {...field('query')} />}
          <TextField label="Check-in" type="date" required {...field('start_date')} />
          <TextField label="Check-out" type="date" required {...field('end_date')} />
          <TextField label="Adults" type="number" required min={1} {...field('adults')} />
          <TextField label="Children" type="number" min={0} {...field('children')} />
          <Button type="submit" variant="primary" busy={journey.isBusy()}>
            {byIds ? 'Start booking' : 'Search'}
          </Button>
        </div>
      </Form>
      <div class="row between">
        <p class="muted small">
          {byIds ? (
            'UCP has no lodging search, so the ids come from the store.'
          ) : (
            <>
              Search is not part of UCP. It calls the store's own MCP tool, <code>{SEARCH}</code>.
            </>
          )}
        </p>
        {searchable && (
          <Button small variant="quiet" onClick={() => setPrefersIds(!prefersIds)}>
            {prefersIds ? 'Search instead' : 'Type the ids instead'}
          </Button>
        )}
      </div>
      {!byIds && search && <Results journey={journey} search={search} isEdited={isEdited} onProperty={onProperty} />}
    </>
  );
}
