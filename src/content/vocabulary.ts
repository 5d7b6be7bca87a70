import type { SnapshotElement } from '../model/snapshot.js';

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const AD_NAMES = words(
  'ad ads adv advert adverts advertisement advertising adslot adunit adbox adsense adsbygoogle dfp sponsor sponsors sponsored promo promoted carbonads taboola outbrain',
);
export const NAVIGATION_NAMES = words(
  'nav navbar navigation menu menubar sidebar sidenav topbar breadcrumb breadcrumbs pagination pager prev toc related recommended recommendations trending popular share sharing social masthead header',
);
export const FURNITURE_NAMES = words('footer newsletter cookie cookies consent gdpr');
export const CALLOUT_NAMES = words(
  'note notice warning caution danger important tip info alert callout admonition footnote',
);

export const AD_LABEL =
  /^(ad|ads|advert|advertisement|sponsored|sponsored (link|links|content)|promoted|anzeige|werbung|publicité|广告|廣告|赞助|推广)\s*[:：]?$/i;
export const AD_LEAD = /^(ad|advertisement|sponsored|promoted|广告|赞助)\s*[:：·|]/i;
export const AD_HOST =
  /^https?:\/\/([^/]+\.)?(doubleclick\.net|googlesyndication\.com|googleadservices\.com|amazon-adsystem\.com|adnxs\.com|taboola\.com|outbrain\.com|criteo\.com|carbonads\.net|ethicalads\.io)\//;
export const SUGGESTIONS_LABEL =
  /^(related|recommended|trending|popular|most (read|popular|viewed)|you (may|might) (also )?like|read next|more (from|stories|like this)|相关|推荐|热门|猜你喜欢)/i;

/** `has-sidebar` describes what stands beside an element, and `md:nav` a style. */
const NOT_ABOUT_ITSELF = /^(has|with|without|no|is|bg|text|border|tag|category)(-|_|[A-Z])|[:[(]/;

/** The whole words in an element's class names and id, in lower case. */
export function namesOf({ attrs }: SnapshotElement, useId: boolean): string[] {
  const names = `${attrs?.class ?? ''} ${useId ? (attrs?.id ?? '') : ''}`.split(/\s+/);
  return names
    .filter((name) => name !== '' && !NOT_ABOUT_ITSELF.test(name))
    .flatMap((name) =>
      name
        .replace(/([a-z]|[A-Z](?=[A-Z][a-z]))([A-Z])/g, '$1-$2')
        .toLowerCase()
        .split(/[-_]+/),
    );
}
