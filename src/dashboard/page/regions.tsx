import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Box, Pickable, Region, Screenshot } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { Button } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { Answer } from '../parts/states.js';
import { IgnoredRegions } from './ignored-regions.js';
import { type Offer, RuleForm } from './rule-form.js';

type Picked = Pick<Pickable, 'selector' | 'isKept'>;

/** The reason that a region has when a rule leaves it out. */
const BY_RULE = 'ignore rule';

function offersFor({ selector, isKept }: Picked, regions: readonly Region[]): Offer[] {
  const kept = regions.filter(({ kind }) => kind === 'content').map((region) => region.selector);
  const alone: Offer = { label: 'Make it the only content', field: 'content', values: [selector] };
  const ignored: Offer = { label: 'Ignore it', field: 'ignore', values: [selector] };
  return isKept
    ? [ignored, alone]
    : [{ label: 'Add it to the content', field: 'content', values: [...kept, selector] }, alone, ignored];
}

export function RegionsTab({ url }: { url: string }): VNode {
  const shot = useAnswer('screenshot', {}, { body: { url } });
  const ignored = useAnswer('ignored', { url }).value?.regions ?? [];
  const [picked, pick] = useState<Picked>();
  const isIgnored = shot.value?.regions.some(
    ({ selector, reason }) => selector === picked?.selector && reason === BY_RULE,
  );
  // A rule may name the region by another selector than the screenshot does.
  const own = ignored.filter(({ selector }) => selector === picked?.selector);
  return (
    <Answer of={shot} waiting="Loading the page in a browser…">
      {(value) => (
        <div class="columns with-side" aria-busy={shot.isLoading} inert={shot.isLoading}>
          <Picture {...value} onPick={pick} />
          <div>
            <p class="muted">Click any part of the page, or a region here, to ignore it or to make it content.</p>
            <IgnoredRegions url={url} regions={ignored} />
            <ul class="rows regions" aria-label="Regions">
              {value.regions.map(({ kind, reason, selector, text }) => (
                <li key={selector}>
                  <Button class={kind} onClick={() => pick({ selector, isKept: kind === 'content' })}>
                    <strong>{`${kind}: ${reason}`}</strong>
                    <small>{text || selector}</small>
                  </Button>
                </li>
              ))}
            </ul>
          </div>
          {picked && isIgnored && (
            <Dialog title="A rule ignores this region" onClose={() => pick(undefined)}>
              {(close) => <IgnoredRegions url={url} regions={own.length > 0 ? own : ignored} onRestore={close} />}
            </Dialog>
          )}
          {picked && !isIgnored && (
            <Dialog title={`This region is ${picked.isKept ? 'content' : 'left out'}`} onClose={() => pick(undefined)}>
              {(close) => <RuleForm url={url} offers={offersFor(picked, value.regions)} onClose={close} />}
            </Dialog>
          )}
        </div>
      )}
    </Answer>
  );
}

function Picture({ image, regions, pickable, onPick }: Screenshot & { onPick(picked: Picked): void }): VNode {
  const [size, setSize] = useState<readonly [number, number]>();
  const [across = 1, down = 1] = size ?? [];
  const placed = ([left, top, width, height]: Box): Record<string, string> => ({
    left: `${(100 * left) / across}%`,
    top: `${(100 * top) / down}%`,
    width: `${(100 * width) / across}%`,
    height: `${(100 * height) / down}%`,
  });
  const dropped = regions.flatMap(({ kind, box, selector }) =>
    box && kind !== 'content' ? { selector, box, isKept: false, text: '' } : [],
  );
  const isInDropped = ([left, top, width, height]: Box): boolean =>
    dropped.some(
      ({ box }) =>
        left >= box[0] && top >= box[1] && left + width <= box[0] + box[2] && top + height <= box[1] + box[3],
    );
  // Later targets lie on top, so a click hits the innermost. A dropped region can only be picked as a whole.
  const targets = [...pickable.filter(({ box }) => !isInDropped(box)), ...dropped];
  return (
    <div class="picture">
      <img
        src={image}
        alt="The page as it is now"
        onLoad={({ currentTarget }) => setSize([currentTarget.naturalWidth, currentTarget.naturalHeight])}
      />
      {size &&
        regions.map(
          ({ kind, box, selector }) =>
            box && (
              <div key={selector} class={`region ${kind}`} style={placed(box)}>
                <span>{kind}</span>
              </div>
            ),
        )}
      {size &&
        targets.map((target) => (
          <Button
            key={`${target.selector} ${target.text}`}
            tabIndex={-1}
            title={target.selector}
            style={placed(target.box)}
            onClick={() => onPick(target)}
          />
        ))}
    </div>
  );
}
