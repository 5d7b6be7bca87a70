import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { counted, shortUrl } from '../format.js';
import { Line } from '../parts/basics.js';
import { When } from '../parts/cells.js';
import { Spans } from '../parts/spans.js';

type Preview = Answers['rules/preview'];
type Effect = Pick<Preview, 'dropped' | 'gained' | 'masks'>;

const SHOWN_AT_FIRST = 5;

/** All that a rule would hide: on this page, in the changes so far, and on the other pages. */
export function RulePreview(preview: Preview): VNode {
  const { pages, pagesTried, changes, others, dropped, gained, masks } = preview;
  const silenced = changes.filter(({ isSilenced }) => isSilenced).length;
  const touched = changes.filter(({ hidden }) => hidden?.length);
  const partly = touched.filter(({ isSilenced }) => !isSilenced).length;
  const unknown = changes.filter(({ hidden }) => hidden === null).length;
  const hidden = <strong>{`${silenced} of ${counted(changes.length, 'change')}`}</strong>;
  return (
    <>
      <p>
        It applies to <strong>{counted(pages, 'page')}</strong>
        {changes.length > 0 && [', and would have hidden ', hidden]}
        {partly > 0 && `, and a part of ${partly} more`}.
      </p>
      {pagesTried < pages && <p class="notice">There was time to try it on only {counted(pagesTried, 'page')}.</p>}
      {unknown > 0 && (
        <p class="notice">It could not be tried on {counted(unknown, 'change')}, whose snapshots are not kept.</p>
      )}
      {dropped.length + gained.length + masks.length === 0 ? (
        <p class="muted">It makes no difference to this page as it is now.</p>
      ) : (
        <EffectLines {...preview} />
      )}
      <Group title="Would not have been reported" noun="more change">
        {touched.map(({ url, title, at, hidden: edits }) => (
          <div key={url + at}>
            <Line as="p" aside={<When at={at} />}>
              <bdi class="clipped">{title || shortUrl(url)}</bdi>
            </Line>
            <Group noun="more edit">
              {(edits ?? []).map((spans, index) => (
                <Spans key={`${at} ${index}`} spans={spans} context={80} />
              ))}
            </Group>
          </div>
        ))}
      </Group>
      <Group title={`On ${counted(others.length, 'other page')}`} noun="more page">
        {others.map((other) => (
          <div key={other.url}>
            <p>
              <strong>{other.title || shortUrl(other.url)}</strong>
            </p>
            <EffectLines {...other} isTitled={false} />
          </div>
        ))}
      </Group>
    </>
  );
}

function EffectLines({ dropped, gained, masks, isTitled = true }: Effect & { isTitled?: boolean }): VNode {
  const marked = masks.map((spans) =>
    spans.map(({ kind, text }) => (kind === 'kept' ? text : <mark key={text}>{text}</mark>)),
  );
  const groups: [string, (VNode | (string | VNode)[])[]][] = [
    ['Kept, but what is marked is no longer compared', marked],
    ['Leaves the content', dropped.map((line) => <del key={line}>{line}</del>)],
    ['Joins the content', gained.map((line) => <ins key={line}>{line}</ins>)],
  ];
  return (
    <>
      {groups.map(([title, lines]) => (
        <Group key={title} title={isTitled ? title : undefined} noun="more line">
          {lines.map((line, index) => (
            <p key={`${title} ${index}`} class="spans">
              {line}
            </p>
          ))}
        </Group>
      ))}
    </>
  );
}

/** A list that shows its first entries, and the rest on a click. */
function Group({
  title,
  noun,
  children,
}: {
  title?: string | undefined;
  noun: string;
  children: VNode[];
}): VNode | null {
  if (children.length === 0) return null;
  return (
    <div>
      {title && <h3>{title}</h3>}
      {children.slice(0, SHOWN_AT_FIRST)}
      {children.length > SHOWN_AT_FIRST && (
        <details>
          <summary>and {counted(children.length - SHOWN_AT_FIRST, noun)}</summary>
          {children.slice(SHOWN_AT_FIRST)}
        </details>
      )}
    </div>
  );
}
