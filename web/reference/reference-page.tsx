import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useLocation, useRoute } from 'preact-iso/router';
import type { JsonObject } from '../../workers/core/json.ts';
import { API_ROOT, api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { setQuery } from '../lib/navigation.ts';
import { SchemaOutline } from '../tools/schema-outline.tsx';
import { LinkButton } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Icon } from '../ui/icon.tsx';
import { Prose } from '../ui/notice.tsx';
import { Page, SideNav } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Tag, type Tone } from '../ui/verdict.tsx';
import { commandFor, type Operation, operationsOf, parametersSchema } from './operations.ts';
import './reference.css';

const FIRST_TAGS = ['Inspect', 'Sessions', 'Audits', 'Agent runs', 'Monitors'];

function toneOf(status: string): Tone {
  return /^[123]/.test(status) ? 'pass' : 'skip';
}

function Details({ operation, document }: { operation: Operation; document: JsonObject }): VNode {
  const { description, parameters, body, replies } = operation;
  return (
    <div class="stack pad">
      {description && (
        <p>
          <Prose text={description} />
        </p>
      )}
      <Snippet text={commandFor(operation, document, location.origin)} label="the request" />
      <div class="route-halves">
        {(parameters.length > 0 || body !== undefined) && (
          <div class="stack tight">
            {parameters.length > 0 && (
              <>
                <h3 class="eyebrow">Parameters</h3>
                <SchemaOutline schema={parametersSchema(operation)} root={document} />
              </>
            )}
            {body !== undefined && (
              <>
                <h3 class="eyebrow">Body</h3>
                <SchemaOutline schema={body} root={document} />
              </>
            )}
          </div>
        )}
        <div class="stack tight">
          <h3 class="eyebrow">Replies</h3>
          {replies.map(({ status, description: meaning, schema }) => (
            <div key={status}>
              <p>
                <Tag tone={toneOf(status)}>{status}</Tag> <Prose text={meaning} />
              </p>
              {schema !== undefined && status.startsWith('2') && (
                <SchemaOutline schema={schema} root={document} openLevels={0} />
              )}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function Route({ operation, document }: { operation: Operation; document: JsonObject }): VNode {
  const name = `${operation.method} ${operation.path.replace(API_ROOT, '')}`;
  const open = useLocation().query.route === name;
  return (
    <li>
      <h2>
        <button
          type="button"
          class="route-head"
          aria-expanded={open}
          onClick={() => setQuery({ route: open ? null : name })}
        >
          <code class="route-method" data-method={operation.method}>
            {operation.method}
          </code>
          <code>{operation.path.replace(API_ROOT, '')}</code>
          <span class="muted">{operation.summary}</span>
          <Icon name="chevron" />
        </button>
      </h2>
      {open && <Details operation={operation} document={document} />}
    </li>
  );
}

function slugOf(tag: string): string {
  return tag.toLowerCase().replaceAll(' ', '-');
}

function Routes({ document }: { document: JsonObject }): VNode {
  const [search, setSearch] = useState('');
  const operations = operationsOf(document);
  const present = operations.map(({ tag }) => tag);
  const tags = [...new Set([...FIRST_TAGS.filter((tag) => present.includes(tag)), ...present])];
  const { group } = useRoute().params;
  const current = tags.find((tag) => slugOf(tag) === group) ?? tags[0];
  const wanted = search.trim().toLowerCase();
  const shown = operations.filter(({ tag, method, path, summary }) =>
    wanted ? `${method} ${path} ${summary}`.toLowerCase().includes(wanted) : tag === current,
  );
  useEffect(() => setSearch(''), [group]);

  return (
    <SideNav
      label="Groups of routes"
      links={tags.map((tag) => ({
        href: `/reference/${slugOf(tag)}`,
        label: tag,
        current: !wanted && tag === current,
      }))}
    >
      <input
        type="search"
        aria-label="Search the routes"
        placeholder={`Search ${operations.length} routes`}
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {shown.length === 0 ? (
        <Empty title="No route matches" />
      ) : (
        <ul class="card plain routes">
          {shown.map((operation) => (
            <Route key={operation.method + operation.path} operation={operation} document={document} />
          ))}
        </ul>
      )}
    </SideNav>
  );
}

export function ReferencePage(): VNode {
  const document = useLoad((signal) => api.get<JsonObject>('/openapi.json', signal));
  const lead = (
    <>
      All that these pages do, a script can do under <code>{API_ROOT}</code> with <a href="/settings/tokens">a token</a>
      . Your own mistake is a 4xx problem document. A store's failure is a 200 with <code>ok: false</code> and a fix.
    </>
  );
  return (
    <Page
      title="API"
      lead={lead}
      actions={
        <LinkButton icon="download" href={`${API_ROOT}/openapi.json`} download>
          OpenAPI document
        </LinkButton>
      }
    >
      <Loaded load={document}>{(data) => <Routes document={data} />}</Loaded>
    </Page>
  );
}
