import type { Failure, Layer } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';

interface Advice {
  readonly message: string;
  readonly fix: string;
}

export interface CatalogEntry extends Advice {
  /** Causes that share the code and need words of their own, such as each status of `http_error`. */
  readonly cases?: Readonly<Record<string, Advice>>;
}

type Entries = Readonly<Record<string, CatalogEntry>>;
type CaseOf<Entry> = Entry extends { cases: infer Cases } ? keyof Cases & string : never;

export interface Particulars<Case extends string = string> {
  case?: Case;
  /** A sentence about this occurrence, added to the entry's message. */
  detail?: string;
  store_message?: string;
  status?: number;
  rpc_code?: number;
}

/** A part of the catalog: call it to raise one of its codes; the troubleshooting page lists `entries`. */
export interface Section<Table extends Entries, Raised> {
  <Code extends keyof Table & string>(code: Code, particulars?: Particulars<CaseOf<Table[Code]>>): Raised;
  readonly entries: Table;
}

export function storeSaid(words: string | undefined): string | undefined {
  return words ? `The store said: “${words}”` : undefined;
}

function describe(entries: Entries, code: string, particulars: Particulars): Note {
  const entry = entries[code];
  const advice = (particulars.case && entry?.cases?.[particulars.case]) || entry;
  if (!advice) throw new Error(`The failure catalog has no entry "${code}".`);
  const message = particulars.detail ? `${advice.message} ${particulars.detail}` : advice.message;
  return { code, message, fix: advice.fix };
}

export function defineFailures<const Table extends Entries>(layer: Layer, entries: Table): Section<Table, Failure> {
  const raise = (code: string, particulars: Particulars = {}): Failure => ({
    layer,
    ...describe(entries, code, particulars),
    ...(particulars.store_message && { store_message: particulars.store_message }),
    ...(particulars.status !== undefined && { status: particulars.status }),
    ...(particulars.rpc_code !== undefined && { rpc_code: particulars.rpc_code }),
  });
  return Object.assign(raise, { entries });
}

/** For what has a code and a fix but no layer: tool problems, advice, the ways a run ends. */
export function defineNotes<const Table extends Entries>(entries: Table): Section<Table, Note> {
  const raise = (code: string, particulars: Particulars = {}): Note => describe(entries, code, particulars);
  return Object.assign(raise, { entries });
}
