import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { AccountMenu } from '../account/account-menu.tsx';
import { visitor } from '../lib/me.ts';
import { href } from '../lib/navigation.ts';
import { MOD_KEY, shortcuts, useShortcut } from '../lib/shortcuts.ts';
import { recall, remember } from '../lib/storage.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Wheel } from '../ui/icon.tsx';
import { ROUTES } from './routes.ts';

const THEMES = {
  system: { icon: 'system', next: 'light' },
  light: { icon: 'sun', next: 'dark' },
  dark: { icon: 'moon', next: 'system' },
} as const;
type Theme = keyof typeof THEMES;

function ThemeButton(): VNode {
  const [theme, setTheme] = useState<Theme>(() => {
    const stored = recall('theme');
    return stored === 'light' || stored === 'dark' ? stored : 'system';
  });
  const { icon, next } = THEMES[theme];

  function change(): void {
    document.documentElement.dataset.theme = next;
    remember('theme', next === 'system' ? null : next);
    setTheme(next);
  }
  return <Button variant="quiet" icon={icon} label={`Theme: ${theme}. Switch to ${next}`} onClick={change} />;
}

function ShortcutList(): VNode {
  const listed = [...shortcuts.value, { keys: '↑ ↓', label: 'Move through a list' }];
  return (
    <dl class="facts">
      {listed.map(({ keys, label }) => (
        <>
          <dt>
            <kbd>{keys.replace('mod+', `${MOD_KEY} `)}</kbd>
          </dt>
          <dd>{label}</dd>
        </>
      ))}
    </dl>
  );
}

function ShortcutsButton(): VNode {
  const [open, setOpen] = useState(false);
  useShortcut('?', 'Show these shortcuts', () => setOpen(true));
  return (
    <>
      <Button
        class="shortcuts-button"
        variant="quiet"
        icon="keyboard"
        label="Keyboard shortcuts"
        onClick={() => setOpen(true)}
      />
      {open && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <ShortcutList />
        </Dialog>
      )}
    </>
  );
}

function sectionOf(path: string): string {
  return `/${path.split('/')[1]}`;
}

export function TopBar(): VNode {
  const { url, path: current, query } = useLocation();
  const here = sectionOf(current);
  // Going back to the Inspector from another page resumes its session.
  const inspector = useMemo(() => ({ url: '/' }), [visitor.value?.workspace.id]);
  if (here === '/') inspector.url = url;
  const connectTo = (path: string, takesStore?: boolean): string =>
    path === '/' && here !== '/' ? inspector.url : href(sectionOf(path), { store: takesStore ? query.store : null });
  return (
    <header class="top-bar">
      <a class="brand" href="/">
        <Wheel />
        Cartwright
      </a>
      <nav aria-label="Main">
        {ROUTES.filter((route) => route.nav).map(({ path, nav, takesStore }) => (
          <a key={path} href={connectTo(path, takesStore)} aria-current={sectionOf(path) === here ? 'page' : undefined}>
            {nav}
          </a>
        ))}
      </nav>
      <div class="top-bar-tools">
        <ShortcutsButton />
        <ThemeButton />
        <AccountMenu />
      </div>
    </header>
  );
}
