import type { LIMITS } from '../../../model/limits.js';
import type { Snapshot } from '../../../model/snapshot.js';

export type Head = Pick<
  Snapshot,
  'url' | 'title' | 'directives' | 'listings' | 'bundle' | 'canonical' | 'reloads' | 'declarations'
>;

/** What the document says about itself. */
export function readHead(limits: typeof LIMITS, robotName: string): Head {
  const directives = [...document.querySelectorAll(`meta[name=robots i], meta[name=${robotName} i]`)].flatMap((meta) =>
    (meta.getAttribute('content') ?? '').toLowerCase().split(/\s*,\s*/),
  );
  const FEEDS = 'link[rel~=alternate i]:is([type*=rss i], [type*=atom i], [type*="feed+json" i])';
  const listings = [...document.querySelectorAll<HTMLLinkElement>(`${FEEDS}, link[rel~=sitemap i]`)]
    .slice(0, limits.feedsPerHost)
    .map((link) => ({ url: link.href, kind: link.matches(FEEDS) ? 'feed' : 'sitemap' }) as const);
  const BUILD = /[./-](?=[\w-]*\d|[a-z]*[A-Z])[\w-]{7,}\.m?js$|\.m?js\?(v|ver|version|hash|build|id)=/;
  const bundle = [...document.scripts]
    .map(({ src }) => src)
    .find((src) => src.startsWith(`${location.origin}/`) && src.length < 500 && BUILD.test(src));
  const title = document.title.slice(0, 1000);
  const canonical = document.querySelector<HTMLLinkElement>('link[rel~=canonical i]')?.href.slice(0, limits.urlLength);
  const reloads = document.querySelector('meta[http-equiv=refresh i]') ? true : undefined;
  const DESCRIBES = /^(description|author$|date|dc\.|dcterms\.|og:|article:|product:|twitter:(description|image)$)/;
  const meta = [...document.querySelectorAll('meta[content]')]
    .map((tag) => {
      const name = tag.getAttribute('property') ?? tag.getAttribute('name') ?? tag.getAttribute('itemprop') ?? '';
      return [name.toLowerCase(), (tag.getAttribute('content') ?? '').slice(0, limits.metaCharacters)] as const;
    })
    .filter(([name]) => name.length < 50 && DESCRIBES.test(name))
    .slice(0, limits.metaTags);
  const jsonLd = [...document.querySelectorAll('script[type="application/ld+json" i]')]
    .map(({ textContent }) => textContent)
    .filter(({ length }) => length <= limits.jsonLdCharacters)
    .slice(0, limits.jsonLdScripts);
  const declarations = { language: document.documentElement?.getAttribute('lang')?.slice(0, 35), meta, jsonLd };
  return { url: location.href, title, directives, listings, bundle, canonical, reloads, declarations };
}
