import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from './button.tsx';
import { Icon, type IconName } from './icon.tsx';
import './menu.css';

/** A button that drops a short list of links and buttons. */
export function Menu({
  label,
  icon,
  children,
}: {
  label: ComponentChildren;
  icon?: IconName;
  children: ComponentChildren;
}): VNode {
  const [open, setOpen] = useState(false);
  const ref = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const menu = ref.current;
    if (!open || !menu) return;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const close = (): void => {
      menu.querySelector('button')?.focus();
      setOpen(false);
    };
    const closeIfOutside = (event: Event): void => {
      if (!event.composedPath().includes(menu)) setOpen(false);
    };
    addEventListener('pointerdown', closeIfOutside, options);
    addEventListener('focusin', closeIfOutside, options);
    menu.addEventListener('keydown', (event) => event.key === 'Escape' && close(), options);
    menu.querySelector('.menu-items')?.addEventListener('click', close, options);
    return () => listening.abort();
  }, [open]);

  return (
    <div class="menu" ref={ref}>
      <Button variant="quiet" icon={icon} aria-expanded={open} onClick={() => setOpen(!open)}>
        {label}
        <Icon name="down" />
      </Button>
      <div class="menu-items" hidden={!open}>
        {children}
      </div>
    </div>
  );
}
