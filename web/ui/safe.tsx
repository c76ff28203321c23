import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { classes } from '../lib/format.ts';
import { safeUrl } from '../lib/safe-url.ts';
import { Icon } from './icon.tsx';
import './safe.css';

/** A store's link, in a new tab. Anything but a whole http(s) address is drawn as plain text. */
export function SafeLink({
  href,
  class: extra,
  children,
}: {
  href: unknown;
  class?: string;
  children?: ComponentChildren;
}): VNode {
  const url = safeUrl(href);
  const words = children ?? (typeof href === 'string' ? href : '');
  if (!url) return <span title="Not a link: the address is masked, or is not http(s)">{words}</span>;
  return (
    <a class={classes('safe-link', extra)} href={url} target="_blank" rel="noopener noreferrer">
      {words}
      <Icon name="external" />
    </a>
  );
}

/** A store's picture, or a blank of the same class when it is missing, broken or not http(s). */
export function SafeImage({ src, alt, class: extra }: { src: unknown; alt: string; class?: string }): VNode {
  const [broken, setBroken] = useState<string>();
  const url = safeUrl(src);
  if (!url || url === broken)
    return (
      <span class={classes('safe-image blank', extra)} title={src ? 'The picture could not be shown' : 'No picture'}>
        <Icon name="picture" />
      </span>
    );
  return (
    <img
      class={classes('safe-image', extra)}
      src={url}
      alt={alt}
      loading="lazy"
      referrerpolicy="no-referrer"
      onError={() => setBroken(url)}
    />
  );
}
