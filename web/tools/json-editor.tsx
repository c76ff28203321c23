import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json, jsonParseLinter } from '@codemirror/lang-json';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { linter } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const THEME = EditorView.theme({
  '&': { border: '1px solid var(--line-strong)', borderRadius: 'var(--radius)', background: 'var(--sunken)' },
  '&.cm-focused': { outline: '2px solid var(--accent)', outlineOffset: '-1px' },
  '.cm-scroller': { font: 'var(--text-sm) / 1.6 var(--mono)' },
  '.cm-content': { minHeight: '120px', caretColor: 'var(--text)' },
  '.cm-gutters': { border: 'none', background: 'none', color: 'var(--muted)' },
  '.cm-tooltip': { border: '1px solid var(--line-strong)', background: 'var(--surface)' },
});

const COLOURS = HighlightStyle.define([
  { tag: tags.string, color: 'var(--code-string)' },
  { tag: tags.number, color: 'var(--code-number)' },
  { tag: [tags.bool, tags.null], color: 'var(--code-atom)' },
]);

// Ctrl+Enter belongs to the page, which sends the call.
const KEYS = [...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...historyKeymap];

interface EditorProps {
  label: string;
  text: string;
  onText: (text: string) => void;
}

export function JsonEditor({ label, text, onText }: EditorProps): VNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const latest = useRef({ text, onText });
  latest.current = { text, onText };

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its style sheet, where in the document it would need an inline one.
    const root = host.current?.attachShadow({ mode: 'open' });
    const onUpdate = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged && state.doc.toString() !== latest.current.text) latest.current.onText(state.doc.toString());
    });
    const editing = [history(), keymap.of(KEYS), indentOnInput(), bracketMatching(), json(), linter(jsonParseLinter())];
    const look = [THEME, syntaxHighlighting(COLOURS), lineNumbers(), EditorView.lineWrapping];
    const name = EditorView.contentAttributes.of({ 'aria-label': label });
    view.current = new EditorView({ root, parent: root, doc: text, extensions: [editing, look, name, onUpdate] });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString();
    if (shown !== undefined && shown !== text)
      view.current?.dispatch({ changes: { from: 0, to: shown.length, insert: text } });
  }, [text]);

  return <div ref={host} />;
}
