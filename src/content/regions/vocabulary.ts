import type { SnapshotElement } from '../../model/snapshot.js';

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

export const AD_NAMES =
  words(`ad ads adv advert adverts advertisement advertising adslot adunit adbox adsense adsbygoogle
  dfp sponsor sponsors sponsored promo promoted carbonads taboola outbrain`);
/** These count on a box of links. */
export const NAVIGATION_NAMES = words(`nav navbar navigation menu menubar megamenu submenu subnav topnav mainnav sidenav
  topbar toolbar breadcrumb breadcrumbs crumb crumbs pagination pager paging prev previous toc trending popular hot rank
  share sharing social socials masthead tags tagcloud side aside rail filters facets facet`);
/** These count on any box with a link to elsewhere. */
export const SUGGESTION_NAMES =
  words(`related relatedposts recommended recommendations recommendation recommend recommends
  upsell upsells crosssell similar yarpp`);
export const FURNITURE_NAMES = words(`newsletter modal popup popover offcanvas
  minicart lightbox copyright skiplink sharedaddy addtoany addthis respond breadcrumb breadcrumbs postprofile authorbox`);
export const CONSENT_NAMES = words('cookie cookies consent gdpr onetrust cookiebot didomi usercentrics');
/** A writer's card or a member's statistics, as two words. */
export const PROFILE_NAME: RegExp =
  /\b(?:author (?:box|bio|card|profile|details|about)|(?:about|the) author|user (?:details|extras|stats|banner|title|badges?)|(?:message|post|member) (?:signature|profile))\b/;
export const CALLOUT_NAMES =
  words(`note notice warning caution danger important tip info alert callout admonition footnote
  注意 警告 提示`);

export const AD_HOST =
  /^https?:\/\/([^/]+\.)?(doubleclick\.net|googlesyndication\.com|googleadservices\.com|amazon-adsystem\.com|adnxs\.com|taboola\.com|outbrain\.com|criteo\.com|carbonads\.net|ethicalads\.io|buysellads\.com)\/|^https?:\/\/(ads?|adserver|adclick)\.[^/]+\.[^/]+\//;

/** `has-sidebar` describes an element's neighbour, and `md:nav` a style. */
const NOT_ABOUT_ITSELF =
  /^(has|with|without|no|is|bg|text|border|tag|category|not)(-|_|[A-Z])|[-_](has|with|no)[-_]|[:[(]/;

/** CSS modules end a name in a hash, such as `table_root__adKqa`, whose letters spell words by chance. */
const MODULE_HASH = /(?<=[a-z\d]_[a-zA-Z\d-]+)__(?=[\w-]{0,4}[A-Z\d])[\w-]{5}$/;

const MOST_REMEMBERED = 20_000;
/** A site uses the same few class names thousands of times. */
const remembered = new Map<string, readonly string[]>();

/** The whole words in an element's class names and id, in lower case. */
export function namesOf({ attrs }: SnapshotElement, useId: boolean): readonly string[] {
  const written = useId && attrs?.id ? `${attrs.class ?? ''} ${attrs.id}` : (attrs?.class ?? '');
  const known = remembered.get(written);
  if (known) return known;
  const names = written
    .split(/\s+/)
    .filter((name) => !NOT_ABOUT_ITSELF.test(name))
    .map((name) => name.replace(MODULE_HASH, ''))
    .join(' ')
    .replace(/([a-z]|[A-Z](?=[A-Z][a-z]))([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[-_ ]+/)
    .filter((name) => name !== '');
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(written, names);
  return names;
}
