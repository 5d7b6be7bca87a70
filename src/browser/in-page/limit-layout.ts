/**
 * Keeps Chromium from laying out a page that may be refused for its size, since layout is most of such a page's time
 * and memory. A large document is not drawn until all of it has come, and one with too many elements not at all.
 */
export function limitLayout(mostElements: number): void {
  const LARGE = { elements: 50_000, characters: 1_000_000 };
  const elements = document.getElementsByTagName('*');
  let characters = 0;
  let veil: CSSStyleSheet | undefined;
  const update = (): void => {
    const isLarge = characters > LARGE.characters || elements.length > LARGE.elements;
    const hides = elements.length > mostElements || (isLarge && document.readyState === 'loading');
    if (hides && !veil) {
      veil = new CSSStyleSheet();
      veil.replaceSync(':root { display: none !important }');
      document.adoptedStyleSheets.push(veil);
    } else if (veil && !hides) {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== veil);
      veil = undefined;
    }
  };
  new MutationObserver((records) => {
    if (document.readyState === 'loading' && !veil)
      for (const { target, addedNodes } of records) {
        if (target.nodeName === 'SCRIPT' || target.nodeName === 'STYLE') continue;
        for (const node of addedNodes) if (node instanceof Text) characters += node.length;
      }
    update();
  }).observe(document, { childList: true, subtree: true });
  document.addEventListener('readystatechange', update);
}
