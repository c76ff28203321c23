import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import { href } from '../lib/navigation.ts';
import { LinkButton } from '../ui/button.tsx';

/** For a guest. Both lead back to the page that they are on. */
export function AccountLinks(): VNode {
  const { url, path, query } = useLocation();
  const next = /^\/(sign-|reset-)/.test(path) ? query.next : url;
  return (
    <div class="row nowrap">
      <LinkButton variant="quiet" href={href('/sign-in', { next })}>
        Sign in
      </LinkButton>
      <LinkButton href={href('/sign-up', { next })}>Sign up</LinkButton>
    </div>
  );
}
