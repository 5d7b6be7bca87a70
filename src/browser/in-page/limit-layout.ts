/**
 * Keeps Chromium from laying out a page that may be refused for its size, since layout is most of such a page's time
 * and memory. A large document is not drawn until all of it has come, and one with too many elements is
 * neither drawn nor read any further.
 */
export function limitLayout(mostElements: number): void {
  const LARGE = { elements: 50_000, characters: 1_000_000 };
  const elements = document.getElementsByTagName('*');
  let [characters, count, nextCountAt] = [0, 0, 0];
  let veil: CSSStyleSheet | undefined;
  const update = (): void => {
    const isLoading = document.readyState === 'loading';
    // Counting walks the whole tree, so it gets only a small share of the parser's time.
    if (!isLoading || performance.now() >= nextCountAt) {
      const start = performance.now();
      count = elements.length;
      nextCountAt = start + 10 * (performance.now() - start);
    }
    const isLarge = characters > LARGE.characters || count > LARGE.elements;
    const hides = count > mostElements || (isLarge && isLoading);
    if (hides && !veil) {
      veil = new CSSStyleSheet();
      veil.replaceSync(':root { display: none !important }');
      document.adoptedStyleSheets.push(veil);
    } else if (veil && !hides) {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== veil);
      veil = undefined;
    }
    if (isLoading && count > mostElements) window.stop();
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
