import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Shortcut {
  keys: string;
  label: string;
}

/** The shortcuts of whatever is on screen, for the list behind `?`. */
export const shortcuts = signal<readonly Shortcut[]>([]);

export const MOD_KEY = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

function isTyping(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'));
}

function matches(event: KeyboardEvent, keys: string): boolean {
  const mod = event.ctrlKey || event.metaKey;
  if (event.altKey || event.defaultPrevented || document.querySelector('dialog[open]')) return false;
  if (keys.startsWith('mod+')) return mod && event.key === keys.slice(4);
  return !mod && event.key === keys && !isTyping(event);
}

/** `keys` is a `KeyboardEvent.key`, alone (off while typing) or after `mod+` for Ctrl or ⌘. */
export function useShortcut(keys: string, label: string, act: () => void): void {
  const latest = useRef(act);
  latest.current = act;

  useLayoutEffect(() => {
    const shortcut = { keys, label };
    const onKeyDown = (event: KeyboardEvent): void => {
      if (!matches(event, keys)) return;
      event.preventDefault();
      latest.current();
    };
    shortcuts.value = [...shortcuts.peek(), shortcut];
    addEventListener('keydown', onKeyDown);
    return () => {
      shortcuts.value = shortcuts.peek().filter((other) => other !== shortcut);
      removeEventListener('keydown', onKeyDown);
    };
  }, [keys, label]);
}
