import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { asArray, asObject, type JsonObject, jsonPath } from '../../workers/core/json.ts';
import { clip } from '../../workers/core/text.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { type FieldProps, FormContext, nameOf } from './form-context.ts';
import { holds, type Member, type Shape, shapeOf } from './shape.ts';
import { ADDED_FOR_YOU, starterFor } from './starter.ts';
import { RequiredMark, ValueField } from './value-field.tsx';
import './schema-form.css';

const MAX_DEPTH = 16;
const MAX_ITEMS = 100;

type ShapedProps = FieldProps & { shape: Shape };

function isGroup(shape: Shape): boolean {
  return shape.kind === 'object' || shape.kind === 'array' || shape.kind === 'union';
}

function isSentForYou({ name, required }: Member): boolean {
  return name === ADDED_FOR_YOU || (name === 'meta' && required);
}

function withMember(object: JsonObject, name: string, value: unknown): JsonObject {
  return Object.fromEntries(Object.entries({ ...object, [name]: value }).filter(([, each]) => each !== undefined));
}

/** Moves the focus into a group that was just added, since the button that added it may be gone. */
function useFocusOnAdd(): (path: FieldProps['path']) => void {
  const added = useRef<string | null>(null);
  useLayoutEffect(() => {
    if (added.current === null) return;
    const named = `[name="${CSS.escape(added.current)}"]`;
    const group = document.querySelector<HTMLElement>(named);
    (group?.querySelector<HTMLElement>('input, select') ?? group?.querySelector('button') ?? group)?.focus();
    added.current = null;
  });
  return (path) => {
    added.current = jsonPath(path);
  };
}

function Members({ shape, path, value, onValue }: ShapedProps): VNode {
  const { root } = useContext(FormContext);
  const focus = useFocusOnAdd();
  const object = asObject(value);
  const memberOf = (name: string): unknown => (Object.hasOwn(object, name) ? object[name] : undefined);
  const unlisted = Object.keys(object).filter((name) => !shape.members.some((member) => member.name === name));
  const members: Member[] = [
    ...shape.members,
    ...unlisted.slice(0, MAX_ITEMS).map((name) => ({ name, schema: {}, required: false })),
  ];
  // The protocol's own `meta` matters least to a person.
  members.sort((a, b) => Number(a.name === 'meta') - Number(b.name === 'meta'));
  const absent = members.filter(({ name, schema }) => memberOf(name) === undefined && isGroup(shapeOf(schema, root)));

  function add({ name, schema }: Member): void {
    focus([...path, name]);
    const starter = starterFor(schema, root) ?? (shapeOf(schema, root).kind === 'union' ? '' : {});
    onValue(withMember(object, name, starter));
  }

  return (
    <div class="schema-members">
      {members
        .filter((member) => !absent.includes(member))
        .map(({ name, schema, required }) => (
          <SchemaField
            key={name}
            schema={schema}
            path={[...path, name]}
            required={required}
            value={memberOf(name)}
            onValue={(next) => onValue(withMember(object, name, next))}
          />
        ))}
      {absent.length > 0 && (
        <div class="row schema-absent">
          {absent.map((member) => (
            <button
              key={member.name}
              type="button"
              class="pill"
              title={shapeOf(member.schema, root).description}
              onClick={() => add(member)}
            >
              <Icon name="plus" />
              <span class="sr-only">Add </span>
              <code class="truncate">{member.name}</code>
              {isSentForYou(member) ? <span class="muted">sent for you</span> : member.required && <RequiredMark />}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function Items({ shape, path, value, onValue }: ShapedProps): VNode {
  const { root } = useContext(FormContext);
  const focus = useFocusOnAdd();
  const items = asArray(value);
  const grouped = isGroup(shapeOf(shape.items, root));
  const remove = (index: number): void => onValue(items.toSpliced(index, 1));

  function add(): void {
    focus([...path, items.length]);
    onValue([...items, starterFor(shape.items, root) ?? '']);
  }

  return (
    <div class="stack tight schema-items">
      {items.slice(0, MAX_ITEMS).map((item, index) => (
        <div key={index} class="schema-item">
          <SchemaField
            schema={shape.items}
            path={[...path, index]}
            required={false}
            value={item === '' && !grouped ? undefined : item}
            onValue={(next) => (next === undefined && grouped ? remove(index) : onValue(items.with(index, next ?? '')))}
          />
          {!grouped && (
            <Button
              small
              variant="quiet"
              icon="close"
              label={`Remove ${nameOf([...path, index])}`}
              onClick={() => remove(index)}
            />
          )}
        </div>
      ))}
      {items.length > MAX_ITEMS && <p class="muted">The rest of this list is in the JSON.</p>}
      <div class="row schema-absent">
        <button type="button" class="pill" onClick={add}>
          <Icon name="plus" />
          Add to {nameOf(path)}
        </button>
      </div>
    </div>
  );
}

/** The alternative that has most in common with the value. */
function likeliest(shapes: Shape[], value: unknown): number {
  const keys = Object.keys(asObject(value));
  const scores = shapes.map((shape) =>
    holds(shape, value) ? shape.members.filter(({ name }) => keys.includes(name)).length : -1,
  );
  return scores.indexOf(Math.max(...scores));
}

function Alternatives({ shape, ...field }: ShapedProps): VNode {
  const { root } = useContext(FormContext);
  const shapes = shape.alternatives.map((schema) => shapeOf(schema, root));
  const [chosen, setChosen] = useState<number>();
  const index = chosen ?? likeliest(shapes, field.value);
  const current = shapes[index];

  function choose(next: number): void {
    setChosen(next);
    field.onValue(starterFor(shape.alternatives[next], root) ?? '');
  }
  return (
    <div class="stack">
      <select
        aria-label={`Kind of ${nameOf(field.path) || 'arguments'}`}
        value={index}
        onChange={(event) => choose(Number(event.currentTarget.value))}
      >
        {shapes.map((each, position) => (
          <option key={position} value={position}>
            {each.title ?? (clip(each.members.map(({ name }) => name).join(', '), 60) || each.typeName)}
          </option>
        ))}
      </select>
      {current && current.kind !== 'union' && isGroup(current) && holds(current, field.value) ? (
        <Inside {...field} shape={current} />
      ) : (
        current && <ValueField {...field} shape={current} onValue={(next) => field.onValue(next ?? '')} />
      )}
    </div>
  );
}

function Inside(props: ShapedProps): VNode {
  if (props.shape.kind === 'object') return <Members {...props} />;
  return props.shape.kind === 'array' ? <Items {...props} /> : <Alternatives {...props} />;
}

function Group({ shape, path, required, onValue, children }: ShapedProps & { children: ComponentChildren }): VNode {
  const error = useContext(FormContext).errors.get(jsonPath(path));
  return (
    <fieldset class="schema-group" name={jsonPath(path)}>
      <legend title={shape.description}>
        <code>{nameOf(path)}</code>
        {required && <RequiredMark />} <span class="type-name">{clip(shape.description, 140)}</span>
      </legend>
      {!required && (
        <Button
          small
          variant="quiet"
          icon="close"
          label={`Remove ${nameOf(path)}`}
          onClick={() => onValue(undefined)}
        />
      )}
      {error && (
        <p class="field-error">
          {nameOf(path)} {error}
        </p>
      )}
      {children}
    </fieldset>
  );
}

function SchemaField(props: FieldProps): VNode {
  const { root } = useContext(FormContext);
  const shape = useMemo(() => shapeOf(props.schema, root), [props.schema, root]);
  if (!isGroup(shape) || !holds(shape, props.value) || props.path.length > MAX_DEPTH)
    return <ValueField {...props} shape={shape} />;
  return (
    <Group {...props} shape={shape}>
      <Inside {...props} shape={shape} />
    </Group>
  );
}

/** The form for the arguments of the tool in `FormContext`. Optional groups wait behind a button until wanted. */
export function SchemaForm({ value, onValue }: { value: JsonObject; onValue: (value: JsonObject) => void }): VNode {
  const { root } = useContext(FormContext);
  const shape = useMemo(() => shapeOf(root, root), [root]);
  const field = {
    schema: root,
    shape,
    path: [],
    required: true,
    value,
    onValue: (next: unknown): void => onValue(asObject(next)),
  };
  if (shape.kind === 'union') return <Alternatives {...field} />;
  if (shape.members.length + Object.keys(value).length > 0) return <Members {...field} />;
  return <p class="muted">This tool's schema names no arguments. Any that it takes can be typed as JSON.</p>;
}
