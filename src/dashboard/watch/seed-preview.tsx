import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { counted, shortUrl } from '../format.js';
import { Markdown } from '../page/markdown.js';

/** What freshet made of an address that is about to be watched. */
export function SeedPreview({ preview }: { preview: Answers['watches/preview'] }): VNode {
  const twin = preview.watchedBy !== null && (
    <p class="notice">The watch “{preview.watchedBy}” has this address already.</p>
  );
  const address = shortUrl(preview.url);
  if (preview.verdict === 'readable')
    return (
      <>
        {twin}
        {preview.notice && <p class="notice">This looks like an error page: {preview.notice}.</p>}
        <p class="muted">
          This is what freshet reads at {address}, without menus and ads. It links to{' '}
          {counted(preview.links, 'other page')} of its site.
        </p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
        <section class="preview seed" aria-label="Preview" tabIndex={0}>
          {preview.markdown ? <Markdown text={preview.markdown} /> : <p class="muted">It has no text.</p>}
        </section>
      </>
    );
  const [tone, text] = {
    file: [
      'info',
      `${address} answers, but is ${preview.reason}. A sitemap or a feed leads to the pages that it lists.`,
    ],
    forbidden: ['bad', `${address} cannot be watched: the site's robots.txt forbids it.`],
    failed: ['bad', `${address} could not be read: ${preview.reason}.`],
  }[preview.verdict];
  return (
    <>
      {twin}
      <p class={`notice ${tone}`} role="alert">
        {text}
      </p>
    </>
  );
}
