import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from './button.tsx';
import { toast } from './toast.tsx';

const TICK_SHOWN_MS = 1500;

interface CopyProps {
  /** A function, where the text is costly to make. */
  text: string | (() => string);
  /** Names the button when it has no words of its own. */
  label?: string;
  children?: ComponentChildren;
}

export function CopyButton({ text, label = 'Copy', children }: CopyProps): VNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === 'string' ? text : text());
      setCopied(true);
      toast('Copied');
      setTimeout(() => setCopied(false), TICK_SHOWN_MS);
    } catch {
      toast('The browser refused to copy. Select the text and copy it yourself.');
    }
  }

  return (
    <Button small variant="quiet" icon={copied ? 'check' : 'copy'} label={children ? undefined : label} onClick={copy}>
      {children}
    </Button>
  );
}

/** A token, an address or a command, with its copy button. */
export function Snippet({ text, label }: { text: string; label: string }): VNode {
  return (
    <div class="code-block snippet">
      <pre class="grow">{text}</pre>
      <CopyButton text={text} label={`Copy ${label}`} />
    </div>
  );
}
