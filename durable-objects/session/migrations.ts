const VERSION_KEY = 'schema_version';

/** Add to the end, and never edit a step that has shipped: each object runs those it lacks when it next wakes. */
const STEPS: readonly string[] = [
  `create table session (
     id text primary key, workspace_id text not null, title text, merchant text, share_token text, error_type text,
     event_count integer not null default 0, failure_count integer not null default 0,
     bytes integer not null default 0, searched_seq integer not null default 0,
     created_at integer not null, last_used_at integer not null);
   create table events (seq integer primary key, bytes integer not null, body text not null);
   create table exchanges (
     seq integer not null, position integer not null, head text not null, request_body text, response_body text,
     primary key (seq, position));
   create table failed_calls (seq integer primary key, merchant text not null, tool text not null, recovered_by integer);
   create index failed_calls_by_tool on failed_calls (merchant, tool, recovered_by);
   create table holds (
     merchant text not null, kind text not null, id text not null unique, hold text not null,
     primary key (merchant, kind));
   create table fallbacks (merchant text not null, tool text not null, reason text not null, primary key (merchant, tool));
   create table deadlines (
     kind text not null, key text not null, due_at integer not null, failures integer not null default 0,
     primary key (kind, key));
   create index deadlines_by_time on deadlines (due_at);
   create table private_values (value text primary key) without rowid;`,
  `create table runs (id text primary key, state text not null, sealed_order text not null);
   create table run_entries (position integer primary key, run_id text not null, entry text not null);
   create index run_entries_by_run on run_entries (run_id, position);`,
  `create table allowed_tools (merchant text not null, tool text not null, primary key (merchant, tool));
   create table calls_in_flight (id text primary key, facts text not null, write text not null);
   create table unsettled_orders (id text primary key, args text not null, key text not null);`,
];

/** False for an id that was never a session, or was deleted. Asking about one must not create storage. */
export function hasTables(storage: DurableObjectStorage): boolean {
  return storage.kv.get(VERSION_KEY) !== undefined;
}

export function migrate(storage: DurableObjectStorage): void {
  const version = storage.kv.get<number>(VERSION_KEY) ?? 0;
  if (version >= STEPS.length) return;
  storage.transactionSync(() => {
    for (const step of STEPS.slice(version)) storage.sql.exec(step);
    storage.kv.put(VERSION_KEY, STEPS.length);
  });
}
