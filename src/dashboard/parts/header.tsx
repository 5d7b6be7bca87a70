import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Answers } from '../../server/answers.js';
import { send } from '../api.js';
import { number } from '../format.js';
import icon from '../icon.svg';
import { hrefOf } from '../location.js';
import { AddSite } from './add-site.js';
import { Dialog } from './dialog.js';
import { act } from './toasts.js';

const SCREENS = { '': 'Overview', changes: 'Changes', pages: 'Pages', queue: 'Queue', graph: 'Graph', rules: 'Rules' };
const THEME = 'freshet-theme';

export function Header({ screen, overview }: { screen: string; overview: Answers['overview'] | undefined }): VNode {
  const [isAdding, setAdding] = useState(false);
  const hasSites = Boolean(overview?.crawl?.siteCount);
  return (
    <header class="top">
      <a class="brand" href={hrefOf('')} aria-label="freshet">
        <img src={icon} alt="" width="24" height="24" />
        <span class="wide">freshet</span>
      </a>
      <nav aria-label="Screens">
        {Object.entries(SCREENS).map(([name, label]) => (
          <a
            key={name}
            href={hrefOf(name)}
            aria-current={name === (screen === 'page' ? 'pages' : screen) ? 'page' : undefined}
          >
            {label}
          </a>
        ))}
      </nav>
      <div class="actions controls">
        {overview && hasSites && <RunControl {...overview} />}
        {hasSites && (
          <button type="button" class="primary" onClick={() => setAdding(true)}>
            Add site
          </button>
        )}
        <ThemeSwitch />
      </div>
      {isAdding && (
        <Dialog title="Add a site" onClose={() => setAdding(false)}>
          {(close) => <AddSite onClose={close} />}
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
      <button type="button" onClick={() => act(send(action === 'Pause' ? 'pause' : 'resume'))}>
        {action}
      </button>
    </>
  );
}

/** Follows the system until it is pressed. */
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
  return (
    <button
      type="button"
      class="icon"
      aria-label={`Use the ${other} theme`}
      title={`Use the ${other} theme`}
      onClick={() => choose(other)}
    >
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
