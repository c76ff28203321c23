import { createContext } from 'preact';
import type { KnownId, Path } from './known-ids.ts';

/** What every field of one tool's form needs to know. */
export const FormContext = createContext({
  tool: '',
  root: undefined as unknown,
  ids: [] as readonly KnownId[],
  /** By JSON path. */
  errors: new Map<string, string>(),
});

export interface FieldProps {
  schema: unknown;
  path: Path;
  required: boolean;
  value: unknown;
  /** Undefined takes the member out. */
  onValue: (value: unknown) => void;
}

/** "quantity", or "line_items 2" for a member of a list. */
export function nameOf(path: Path): string {
  const last = path.at(-1) ?? '';
  return typeof last === 'number' ? `${nameOf(path.slice(0, -1))} ${last + 1}` : last;
}
