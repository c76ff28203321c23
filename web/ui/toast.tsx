import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import './toast.css';

const SHOWN_MS = 4000;
const message = signal('');
let timer: ReturnType<typeof setTimeout> | undefined;

/** A passing word that something was done. Errors belong beside their cause instead. */
export function toast(text: string): void {
  message.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    message.value = '';
  }, SHOWN_MS);
}

export function ToastHost(): VNode {
  return <div aria-live="polite">{message.value && <p class="toast">{message.value}</p>}</div>;
}
