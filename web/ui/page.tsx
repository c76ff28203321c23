import type { ComponentChildren, VNode } from 'preact';
import { classes } from '../lib/format.ts';
import { useTitle } from '../lib/navigation.ts';
import { Icon } from './icon.tsx';
import './page.css';

interface PageProps {
  title: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  width?: 'narrow' | 'wide';
  children: ComponentChildren;
}

export function Page({ title, lead, actions, width, children }: PageProps): VNode {
  useTitle(title);
  return (
    <div class={classes('page', width)}>
      <header class="row between">
        <div class="stack tight">
          <h1>{title}</h1>
          {lead && <p class="page-lead">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  /** No padding, for a table or a list of folds. */
  flush?: boolean;
  children: ComponentChildren;
}

export function Card({ title, lead, actions, flush, children }: CardProps): VNode {
  return (
    <section class="card" aria-label={title}>
      <header class="card-head">
        <div class="grow">
          <h2>{title}</h2>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      <div class={flush ? 'scroll-x' : 'stack pad'}>{children}</div>
    </section>
  );
}

/** One section of a side rail. `aside` is its state at a glance. */
export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="panel" aria-label={title}>
      <header class="row between">
        <h2 class="eyebrow">{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A row that opens to its details. */
export function Fold({
  summary,
  open,
  children,
}: {
  summary: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <details class="fold" open={open}>
      <summary>
        <span class="fold-summary">{summary}</span>
        <Icon name="chevron" />
      </summary>
      <div class="fold-body">{children}</div>
    </details>
  );
}

interface SideNavProps {
  label: string;
  links: readonly { href: string; label: string; current: boolean }[];
  children: ComponentChildren;
}

/** A page's sections down the side, beside the current one. */
export function SideNav({ label, links, children }: SideNavProps): VNode {
  return (
    <div class="side-nav">
      <nav aria-label={label}>
        {links.map((link) => (
          <a key={link.href} href={link.href} aria-current={link.current ? 'page' : undefined}>
            {link.label}
          </a>
        ))}
      </nav>
      <div class="stack">{children}</div>
    </div>
  );
}
