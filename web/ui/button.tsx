import type { AnchorHTMLAttributes, ButtonHTMLAttributes, VNode } from 'preact';
import { classes } from '../lib/format.ts';
import { Icon, type IconName, Wheel } from './icon.tsx';
import './button.css';

interface Look {
  variant?: 'primary' | 'quiet' | 'danger';
  small?: boolean;
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
}

type ButtonProps = Look & ButtonHTMLAttributes<HTMLButtonElement> & { busy?: boolean };

export function Button({ variant, small, icon, label, busy, children, class: extra, ...rest }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={classes('button', variant, small && 'compact', !children && 'square', extra)}
      aria-label={label}
      title={label}
      aria-busy={busy}
      {...rest}
    >
      {busy ? <Wheel turning /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

type LinkProps = Omit<Look, 'label'> &
  Pick<AnchorHTMLAttributes<HTMLAnchorElement>, 'children' | 'target' | 'rel' | 'download' | 'title'> & {
    href: string;
  };

export function LinkButton({ variant, small, icon, children, ...rest }: LinkProps): VNode {
  return (
    <a class={classes('button', variant, small && 'compact')} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </a>
  );
}
