import type { Formula } from '../../../model/snapshot.js';
import type { answerer, Toolkit } from '../toolkit.js';
import type { Scope } from './style-rules.js';

/** Runs in the main world. MathJax 3 keeps a formula's source in its own objects, and not in the document. */
export function trackFormulas(createAnswer: typeof answerer): void {
  interface MathItem {
    readonly math: string;
    readonly typesetRoot: Element;
    readonly inputJax: { readonly name: string };
  }
  createAnswer()('formulas', () => {
    const { MathJax } = window as { MathJax?: { startup?: { document?: { math?: Iterable<MathItem> } } } };
    const items = [...(MathJax?.startup?.document?.math ?? [])].filter(({ inputJax }) => inputJax.name === 'TeX');
    const sources = new Map(items.map(({ typesetRoot, math }) => [typesetRoot, math]));
    return [...document.querySelectorAll('mjx-container')].map((container) => sources.get(container));
  });
}

/** Finds a scope's formulas, each with the outermost element that draws it. */
export function findFormulas(
  scope: Scope,
  tools: Toolkit | null,
  texOf: (math: Element) => string,
): Map<Element, Formula> {
  const formulas = new Map<Element, Formula>();
  const add = (host: Element, tex: unknown, isDisplay: boolean): void => {
    if (typeof tex === 'string' && tex.trim() !== '') formulas.set(host, { tex: tex.trim(), isDisplay });
  };

  /** Typesetters put MathML for screen readers beside a drawing that they hide from them. */
  const hostOf = (math: Element): Element => {
    const wrapper = math.parentElement?.childElementCount === 1 ? math.parentElement : math;
    const outer = wrapper.parentElement;
    if (outer?.childElementCount !== 2 || !/^(span|div)$|-/.test(outer.localName)) return math;
    const twin = wrapper.nextElementSibling ?? wrapper.previousElementSibling;
    const hasOwnText = [...outer.childNodes, ...(wrapper === math ? [] : wrapper.childNodes)].some(
      (node) => node.nodeType === Node.TEXT_NODE && /\S/.test((node as Text).data),
    );
    return !hasOwnText && twin?.matches('[aria-hidden=true], img') ? outer : math;
  };

  for (const math of scope.querySelectorAll('math')) {
    const annotation = math.querySelector(':scope > semantics > annotation:is([encoding$=tex i])');
    const source = annotation?.textContent || math.getAttribute('alttext') || texOf(math);
    const host = hostOf(math);
    add(host, source, math.getAttribute('display') === 'block');
  }
  // MathJax 2 draws a formula just before the script that holds its source.
  for (const script of scope.querySelectorAll<HTMLScriptElement>('script[type^="math/tex"]')) {
    const last = script.previousElementSibling;
    // Until the drawing is ready, a preview stands before it.
    const preview = last?.previousElementSibling;
    const isPreviewed =
      preview?.matches('.MathJax_Preview:not(:empty)') && getComputedStyle(preview).display !== 'none';
    const drawing = isPreviewed ? preview : last;
    if (drawing?.matches('[class*=MathJax], [class*=MJX]')) add(drawing, script.text, script.type.includes('display'));
  }
  const containers = [...scope.querySelectorAll('mjx-container')];
  const sources = containers.length > 0 && scope === document ? tools?.ask<unknown[]>('formulas') : undefined;
  for (const [index, container] of containers.entries()) {
    const source = sources?.[index] ?? container.querySelector('[data-latex]')?.getAttribute('data-latex');
    add(container, source, container.getAttribute('display') === 'true');
  }
  return formulas;
}
