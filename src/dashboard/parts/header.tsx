import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Answers } from '../../server/answers.js';
import { hasToken, send, signOut } from '../api.js';
import { number } from '../format.js';
import icon from '../icon.svg';
import { hrefOf } from '../location.js';
import { AddWatch } from '../watch/add-watch.js';
import { Button } from './basics.js';
import { Dialog } from './dialog.js';
import { act } from './toasts.js';

const SCREENS = {
  '': 'Watches',
  changes: 'Changes',
  pages: 'Pages',
  overview: 'Overview',
  queue: 'Queue',
  graph: 'Graph',
  rules: 'Rules',
};
const THEME = 'freshet-theme';

export function Header({ screen, overview }: { screen: string; overview: Answers['overview'] | undefined }): VNode {
  const [isAdding, setAdding] = useState(false);
  const unread = overview?.crawl?.unreadChanges ?? 0;
  const current = screen === 'page' ? 'pages' : screen;
  return (
    <header class="top">
      <a class="brand" href={hrefOf('')} aria-label="freshet">
        <img src={icon} alt="" width="24" height="24" />
        <span class="wide">freshet</span>
      </a>
      <nav aria-label="Screens">
        {Object.entries(SCREENS).map(([name, label]) => (
          <a key={name} href={hrefOf(name)} aria-current={name === current ? 'page' : undefined}>
            {label}
            {name === 'changes' && unread > 0 && (
              <span class="badge info wide" title="Unread">
                {number(unread)}
              </span>
            )}
          </a>
        ))}
      </nav>
      <div class="actions controls">
        {overview?.crawl && <RunControl {...overview} />}
        {overview?.crawl && (
          <Button class="primary" aria-label="Add watch" onClick={() => setAdding(true)}>
            Add<span class="wide"> watch</span>
          </Button>
        )}
        <ThemeSwitch />
        {hasToken() && <SignOut />}
      </div>
      {isAdding && (
        <Dialog title="Add a watch" onClose={() => setAdding(false)}>
          {(close) => <AddWatch onClose={close} />}
        </Dialog>
      )}
    </header>
  );
}

function RunControl({ isRunning, crawl }: Answers['overview']): VNode {
  const { isPaused = false, waiting = 0, command } = crawl?.run ?? {};
  const [tone, text, action] = !isRunning
    ? ['', 'Not running', 'Start watching']
    : isPaused
      ? ['warn', 'Paused', 'Resume']
      : ['good', waiting > 0 ? `${number(waiting)} to visit` : command === 'watch' ? 'Watching' : 'Running', 'Pause'];
  return (
    <>
      <span class={`run ${tone}`} data-testid="run">
        {text}
      </span>
      <Button onClick={() => act(send(action === 'Pause' ? 'pause' : 'resume'))}>{action}</Button>
    </>
  );
}

function SignOut(): VNode {
  return (
    <Button class="icon" aria-label="Sign out" title="Sign out" onClick={signOut}>
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <path d="M7 2H2v12h5M6 8h8m-3-3 3 3-3 3" fill="none" stroke="currentColor" stroke-width="1.5" />
      </svg>
    </Button>
  );
}

/** The theme follows the system's until this button is pressed. */
function ThemeSwitch(): VNode {
  const [chosen, choose] = useState(localStorage.getItem(THEME));
  const isDark = chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  useEffect(() => {
    if (!chosen) return;
    localStorage.setItem(THEME, chosen);
    document.documentElement.style.colorScheme = chosen;
    dispatchEvent(new Event('freshet:theme'));
  }, [chosen]);
  const other = isDark ? 'light' : 'dark';
  const label = `Use the ${other} theme`;
  return (
    <Button class="icon" aria-label={label} title={label} onClick={() => choose(other)}>
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </Button>
  );
}
