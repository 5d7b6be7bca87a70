import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { send, useAnswer } from '../api.js';
import { sentence, shortUrl, versionOptions } from '../format.js';
import { amend, type Place, pageHref, webHref } from '../location.js';
import { Button } from '../parts/basics.js';
import { Badge, Choice } from '../parts/cells.js';
import { Answer, Empty, Title } from '../parts/states.js';
import { act } from '../parts/toasts.js';
import { DiffTab } from './diff.js';
import { LastIgnored } from './last-ignored.js';
import { Markdown } from './markdown.js';
import { NextVisit } from './next-visit.js';
import { Prices } from './prices.js';
import { RegionsTab } from './regions.js';
import { Timeline } from './timeline.js';

const TABS = { content: 'Content', changes: 'Changes', regions: 'Regions' };

export function PageScreen({ url, query }: { url: string; query: Place['query'] }): VNode {
  const { tab = 'content', version } = query;
  const loaded = useAnswer('page', { url, version }, { every: 2000 });
  return (
    <Answer of={loaded}>
      {(page) => (
        <>
          <div class="heading">
            <div class="named">
              <Title>{page.title || shortUrl(page.url)}</Title>
              <p>
                <Badge word={page.state} />{' '}
                <a href={webHref(page.url)} target="_blank" rel="noreferrer">
                  {shortUrl(page.url)} ↗
                </a>
              </p>
            </div>
            <Button onClick={() => act(send('visit', { url: page.url }), { text: 'The visit is on its way.' })}>
              Visit now
            </Button>
          </div>
          <StateNotice {...page} />
          <div class={`columns ${tab === 'regions' ? 'single' : 'with-side'}`}>
            <section class="card">
              <nav class="tabs" aria-label="Views of the page">
                {Object.entries(TABS).map(([name, label]) => (
                  <a key={name} href={pageHref(url, { tab: name })} aria-current={name === tab ? 'page' : undefined}>
                    {label}
                  </a>
                ))}
              </nav>
              {page.versions.length === 0 ? (
                <Empty title="No content is stored">{sentence(page.reason ?? '')}.</Empty>
              ) : tab === 'changes' ? (
                <DiffTab page={page} query={query} />
              ) : tab === 'regions' ? (
                <RegionsTab url={page.url} />
              ) : (
                <ContentTab {...page} />
              )}
            </section>
            {tab !== 'regions' && (
              <div class="stack">
                {page.versions.length > 0 && <Prices key={page.versions.at(-1)?.version} {...page} />}
                <NextVisit page={page} />
                <LastIgnored {...page} />
                <Timeline {...page} />
              </div>
            )}
          </div>
        </>
      )}
    </Answer>
  );
}

function StateNotice({ state, reason, redirectTo, lastError, isCurrent, versions }: Answers['page']): VNode | null {
  if (redirectTo)
    return (
      <p class="notice">
        <span>
          It redirects to <a href={pageHref(redirectTo)}>{shortUrl(redirectTo)}</a>.
        </span>
      </p>
    );
  if (lastError) return <p class="notice bad">The last visit failed: {lastError}.</p>;
  return !isCurrent && versions.length > 0 ? (
    <p class="notice">{sentence(reason ?? state)}. This is its last stored version.</p>
  ) : null;
}

function ContentTab({ markdown, version, versions }: Answers['page']): VNode {
  const choose = (chosen: string): void =>
    amend({ version: Number(chosen) === versions.at(-1)?.version ? undefined : chosen });
  return (
    <>
      {versions.length > 1 && (
        <div class="filters">
          <Choice label="Version" value={version} options={versionOptions(versions)} onChoose={choose} />
        </div>
      )}
      <Markdown text={markdown ?? ''} />
    </>
  );
}
