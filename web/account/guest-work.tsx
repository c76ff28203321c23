import type { VNode } from 'preact';
import { visitor } from '../lib/me.ts';
import { Notice } from '../ui/notice.tsx';

export function GuestWorkNotice(): VNode | null {
  if (!visitor.value?.guest_work_waiting) return null;
  return (
    <div class="pad">
      <Notice tone="warn">
        <p>
          What you did as a guest is not in your account, since you own as many workspaces as one person can. To keep
          it, <a href="/settings/workspace">delete or leave one</a> before you sign out.
        </p>
      </Notice>
    </div>
  );
}
