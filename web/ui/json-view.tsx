import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isContainer } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { isNumber } from '../../workers/core/numbers.ts';
import { clip, plural } from '../../workers/core/text.ts';
import { CopyButton } from './copy.tsx';
import { Icon } from './icon.tsx';
import './json-view.css';

const PAGE = 100;
const LONG_STRING = 400;
/** MCP repeats a reply as escaped JSON in a string, which nobody reads there. */
const LONG_ESCAPED_JSON = 40;
const LINES_OPEN = 80;
const LINES_OPENED_BY_HAND = 24;

/** Opens the tree level by level for as long as it fits in `budget` lines, so a huge reply costs what a small one does. */
function branchesToOpen(root: unknown, budget: number, folded?: string): Set<object> {
  const open = new Set<object>();
  const queue = isContainer(root) ? [root] : [];
  let lines = 0;
  for (const branch of queue) {
    const members = Object.entries(branch).flatMap(([name, member], _, all) =>
      name === folded && all.length > 1 ? [null] : [member],
    );
    if (open.size > 0 && lines + members.length > budget) continue;
    open.add(branch);
    lines += members.length + 1;
    queue.push(...members.slice(0, PAGE).filter(isContainer));
  }
  return open;
}

function Leaf({ value }: { value: unknown }): VNode {
  const [whole, setWhole] = useState(false);
  if (typeof value !== 'string')
    return <span class={isNumber(value) ? 'json-number' : 'json-atom'}>{String(value)}</span>;
  const cut = !whole && value.length > LONG_STRING;
  const kept = value.startsWith('{"') ? LONG_ESCAPED_JSON : LONG_STRING;
  return (
    <>
      <span class="json-string">{toJson(cut ? clip(value, kept) : value)}</span>
      {cut && (
        <button type="button" class="text-button" onClick={() => setWhole(true)}>
          Show all {plural(value.length, 'character')}
        </button>
      )}
    </>
  );
}

function preview(value: object): string {
  return Array.isArray(value) ? plural(value.length, 'item') : clip(Object.keys(value).slice(0, 12).join(', '), 32);
}

function Member({ name, value, opened }: { name?: string; value: unknown; opened: Set<object> }): VNode {
  const [chosen, setChosen] = useState<boolean>();
  const [shown, setShown] = useState(PAGE);
  const key = name !== undefined && <span class="json-key">{name}: </span>;
  if (!isContainer(value))
    return (
      <div>
        {key}
        <Leaf value={value} />
      </div>
    );

  const entries = Object.entries(value);
  const list = Array.isArray(value);
  const [start, end] = list ? '[]' : '{}';
  if (entries.length === 0)
    return (
      <div>
        {key}
        {start}
        {end}
      </div>
    );

  // Opening a folded branch by hand opens a little of what is inside it too.
  const openedInside = chosen && !opened.has(value) ? branchesToOpen(value, LINES_OPENED_BY_HAND) : opened;
  const open = chosen ?? opened.has(value);
  return (
    <div>
      <button type="button" class="json-toggle" aria-expanded={open} onClick={() => setChosen(!open)}>
        <Icon name="chevron" />
        {key}
        {start}
        {!open && <span class="muted"> {preview(value)} </span>}
        {!open && end}
      </button>
      {open && (
        <div class="json-members">
          {entries.slice(0, shown).map(([member, inner]) => (
            <Member key={member} name={list ? undefined : member} value={inner} opened={openedInside} />
          ))}
          {entries.length > shown && (
            <button type="button" class="text-button" onClick={() => setShown(shown + PAGE)}>
              Show more of {plural(entries.length, 'member')}
            </button>
          )}
        </div>
      )}
      {open && end}
    </div>
  );
}

interface JsonViewProps {
  value: unknown;
  /** Roughly how many lines start open. */
  lines?: number;
  /** Members of this name start folded, such as an envelope that is the same in every reply. */
  folded?: string;
}

/** JSON as a tree that folds. */
export function JsonView({ value, lines = LINES_OPEN, folded }: JsonViewProps): VNode {
  const opened = useMemo(() => branchesToOpen(value, lines, folded), [value, lines, folded]);
  return (
    <div class="json mono">
      <CopyButton text={() => toJson(value, null, 2) ?? ''} label="Copy JSON" />
      <Member value={value} opened={opened} />
    </div>
  );
}
