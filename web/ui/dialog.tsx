import { signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button.tsx';
import './dialog.css';

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus and hands it back. */
export function Dialog({ title, onClose, wide, children }: DialogProps): VNode {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={ref} class={wide ? 'dialog wide' : 'dialog'} aria-labelledby={id} onCancel={onClose}>
      <h2 id={id}>{title}</h2>
      <div class="stack">{children}</div>
      <Button class="dialog-close" variant="quiet" icon="close" label="Close" onClick={onClose} />
    </dialog>
  );
}

interface Question {
  title: string;
  body: ComponentChildren;
  /** The words on the button that goes ahead, such as "Delete session". */
  action: string;
  danger?: boolean;
}

const asked = signal<(Question & { answer: (yes: boolean) => void }) | null>(null);

export function confirm(question: Question): Promise<boolean> {
  asked.peek()?.answer(false);
  return new Promise((resolve) => {
    const answer = (yes: boolean): void => {
      asked.value = null;
      resolve(yes);
    };
    asked.value = { ...question, answer };
  });
}

export function ConfirmHost(): VNode | null {
  const question = asked.value;
  if (!question) return null;
  return (
    <Dialog title={question.title} onClose={() => question.answer(false)}>
      <div>{question.body}</div>
      <div class="row end">
        <Button onClick={() => question.answer(false)}>Cancel</Button>
        <Button variant={question.danger ? 'danger' : 'primary'} onClick={() => question.answer(true)}>
          {question.action}
        </Button>
      </div>
    </Dialog>
  );
}
