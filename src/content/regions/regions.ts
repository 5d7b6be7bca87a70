import type { TemplateCandidate } from '../../model/block.js';
import type { PageRules } from '../../model/rules.js';
import type { Snapshot } from '../../model/snapshot.js';
import { select } from '../selectors.js';
import { dropCopies } from './copies.js';
import { adLabel, adMarkup, adWrapper, looseAdLabel } from './evidence/ads.js';
import { comments } from './evidence/comments.js';
import { control, forScreenReaders } from './evidence/controls.js';
import { contactForm, listControls, sortMenu } from './evidence/forms.js';
import { bareFooter, landmark, overlay } from './evidence/landmarks.js';
import { named } from './evidence/names.js';
import {
  imprint,
  looseLabel,
  memberCard,
  neighbourLink,
  scriptNotice,
  signInPrompt,
  smallBox,
  suggestions,
} from './evidence/wording.js';
import { findHeadline } from './headline.js';
import { keptCounts } from './kept.js';
import { holds, isMain, Outline, type Part, walkKept } from './outline.js';
import { judgeByPosition } from './position.js';
import { trimPosts } from './posts.js';
import { boilerplate, type Evidence, isEssential, isOffer, type Layout } from './signals.js';
import { findTemplateCandidates } from './template-candidates.js';
import { dropTrailers } from './trailers.js';

/** The content is everything under the roots, except the parts that have a verdict. */
export interface Regions {
  readonly outline: Outline;
  readonly roots: readonly Part[];
  readonly candidates: ReadonlyMap<Part, TemplateCandidate>;
  readonly headline: Part | undefined;
  /** A content rule chose the roots. */
  readonly byRule: boolean;
}

/** Strongest first. */
const EVIDENCE: readonly Evidence[] = [
  adMarkup,
  adWrapper,
  looseAdLabel,
  adLabel,
  landmark,
  named,
  comments,
  suggestions,
  looseLabel,
  smallBox,
  contactForm,
  listControls,
  sortMenu,
  neighbourLink,
  memberCard,
  scriptNotice,
  signInPrompt,
  imprint,
  bareFooter,
  control,
  forScreenReaders,
  overlay,
];
/** Class names in these mark up syntax and data, and say nothing of the page's layout. */
const VERBATIM = new Set(['pre', 'code']);
const A_LEAD_IN = 80;

/**
 * Starts from the whole page and drops only what evidence speaks against, because lost content is worse than kept clutter.
 * A content rule that matches replaces that judgement; one that matches nothing leaves it in force.
 */
export function findRegions(
  { body, title, file }: Pick<Snapshot, 'body' | 'title' | 'file'>,
  rules: Pick<PageRules, 'content' | 'ignore'>,
): Regions {
  const outline = new Outline(body);
  const ignored = select(body, rules.ignore);
  for (const part of outline.parts) if (ignored.has(part.element)) part.verdict = boilerplate('ignore rule');

  const wanted = select(body, rules.content);
  const roots: Part[] = [];
  for (const part of outline.parts)
    if (wanted.has(part.element) && part.first > (roots.at(-1)?.last ?? -1)) roots.push(part);
  if (roots.length > 0) return { outline, roots, candidates: new Map(), headline: undefined, byRule: true };
  // A document has no navigation and no ads.
  if (file) return { outline, roots: [outline.body], candidates: new Map(), headline: undefined, byRule: false };

  const main = findMain(outline);
  const headline = findHeadline(outline, title, main);
  const layout = { outline, headline, main };
  judgeByEvidence(layout);
  trimPosts(layout);
  const mainText = judgeByPosition(layout);
  dropTrailers(layout, mainText);
  dropCopies(layout);
  keepSoleList(layout);
  return {
    outline,
    roots: [outline.body],
    candidates: findTemplateCandidates(layout, mainText),
    headline,
    byRule: false,
  };
}

function findMain({ parts }: Outline): Part | undefined {
  const mains = parts.filter((part) => isMain(part) && !part.inMain && part.size + part.images > 0);
  return mains.length === 1 ? mains[0] : undefined;
}

function judgeByEvidence(layout: Layout): void {
  const { outline, headline, main } = layout;
  walkKept(outline.body, (part) => {
    if (
      VERBATIM.has(part.tag) ||
      (part.size + part.images + part.choices === 0 && part.tag !== 'iframe' && part.children.length === 0)
    )
      return false;
    if (holds(part, headline) || holds(part, main)) return true;
    for (const evidence of EVIDENCE) part.verdict ??= evidence(part, layout);
    if (part.verdict && !part.verdict.isSure && isEssential(part, layout)) part.verdict = undefined;
    return true;
  });
}

/** An index or a site map looks like navigation, but is kept when the page has nothing else. */
function keepSoleList({ outline, headline, main }: Layout): void {
  const page = main ?? outline.body;
  const counts = keptCounts(outline);
  const kept = counts(page);
  const rest = kept.size - (headline && holds(page, headline) ? headline.size : 0);
  if (kept.images > 0 || rest > A_LEAD_IN || isOffer(page)) return;
  const followsLeadIn = (part: Part): boolean =>
    part.parent === headline?.parent &&
    part.parent?.tag !== 'body' &&
    part.links > 2 &&
    part.size > counts(part.parent ?? page).size - (headline?.size ?? 0) &&
    !part.verdict?.isSuggestion;
  const isList = (part: Part): boolean =>
    part.verdict?.kind === 'navigation' &&
    part.links > 1 &&
    (headline ? part.first > headline.last : part.inMain) &&
    (rest === 0 || followsLeadIn(part));
  const parts = outline.within(page);
  const verdict = parts.filter(isList).sort((a, b) => b.size - a.size)[0]?.verdict;
  // Its label shares its verdict.
  for (const part of parts) if (part.verdict === verdict) part.verdict = undefined;
}
