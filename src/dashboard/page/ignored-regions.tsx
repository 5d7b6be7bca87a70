import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { send } from '../api.js';
import { shortUrl } from '../format.js';
import { Button } from '../parts/basics.js';
import { act } from '../parts/toasts.js';

interface Props {
  url: string;
  regions: Answers['ignored']['regions'];
  onRestore?(): void;
}

/** The selectors that ignore parts of a page, each with a button that takes it out of its rules. */
export function IgnoredRegions({ url, regions, onRestore }: Props): VNode {
  const restore = (selector: string): void => {
    onRestore?.();
    const restoring = send('DELETE ignored', { url, selector }, 'DELETE');
    const undo = (): Promise<unknown> =>
      restoring.then(({ watch, before }) => send('watch', before, 'PATCH', { name: watch }));
    act(restoring, { text: 'The region is restored.', undo });
  };
  const reachOf = (match: string): string =>
    match === url ? 'this page' : match === '*' ? 'every page' : shortUrl(match);
  return (
    <ul class="rows" aria-label="Ignored by rules">
      {regions.map(({ selector, matches }) => (
        <li key={selector} class="line">
          <div class="rule">
            <code>{selector}</code>
            <small class="note">Ignored on {matches.map(reachOf).join(', ')}</small>
          </div>
          <Button aria-label={`Restore ${selector}`} onClick={() => restore(selector)}>
            Restore
          </Button>
        </li>
      ))}
    </ul>
  );
}
