import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { toJson } from '../../workers/core/json-text.ts';
import './schema-outline.css';
import { clip } from '../../workers/core/text.ts';
import { Prose } from '../ui/notice.tsx';
import { type Member, type Shape, shapeOf } from './shape.ts';
import { RequiredMark } from './value-field.tsx';

function innerMembers(shape: Shape): Member[] {
  if (shape.kind !== 'union') return shape.members;
  return shape.alternatives.map((schema, index) => ({ name: index === 0 ? 'either' : 'or', schema, required: false }));
}

function Entry({ member, root, openLevels }: { member: Member; root: unknown; openLevels: number }): VNode {
  const [open, setOpen] = useState(openLevels > 0);
  const shape = shapeOf(member.schema, root);
  const element = shape.kind === 'array' ? shapeOf(shape.items, root) : shape;
  const inner = innerMembers(element);
  const head = (
    <>
      <code>{member.name}</code>
      {member.required && (
        <>
          <RequiredMark />
          <span class="sr-only">required</span>
        </>
      )}{' '}
      <span class="type-name">
        {element === shape ? shape.typeName : `list of ${element.typeName}`}
        {shape.nullable && ' or null'}
        {element.choices.length > 0 && `: ${clip(element.choices.map((choice) => toJson(choice)).join(' | '), 300)}`}
        {shape.preset !== undefined && ` = ${clip(toJson(shape.preset), 60)}`}
      </span>
      {shape.description && (
        <span class="field-hint">
          <Prose text={shape.description} />
        </span>
      )}
    </>
  );
  if (inner.length === 0) return <li>{head}</li>;
  return (
    <li>
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{head}</summary>
        {open && <Entries members={inner} root={root} openLevels={openLevels - 1} />}
      </details>
    </li>
  );
}

function Entries({ members, root, openLevels }: { members: Member[]; root: unknown; openLevels: number }): VNode {
  return (
    <ul class="plain schema-outline">
      {members.map((member, index) => (
        <Entry key={index} member={member} root={root} openLevels={openLevels} />
      ))}
    </ul>
  );
}

interface OutlineProps {
  schema: unknown;
  /** The document that its `$ref`s point into. */
  root?: unknown;
  openLevels?: number;
}

/** A JSON Schema as an outline for people. */
export function SchemaOutline({ schema, root = schema, openLevels = 1 }: OutlineProps): VNode {
  const members = innerMembers(shapeOf(schema, root));
  return members.length > 0 ? (
    <Entries members={members} root={root} openLevels={openLevels} />
  ) : (
    <p class="muted">No named members.</p>
  );
}
