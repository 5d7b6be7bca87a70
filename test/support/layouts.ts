const entries = (names) =>
  names.map((name) => `<li><a href="/to/${encodeURIComponent(name)}">${name}</a></li>`).join('');
const TEXT = `
  <p>The river rises in spring, when the snow melts on the high moor, and it falls again by the end of June.</p>
  <p>Boats of up to twelve metres may pass the locks, which the keepers work by hand from dawn until dusk.</p>`;
const STYLE = `<style>.q1{display:flex;gap:20px}.q2{width:800px}.q3{width:260px}.q4{font-size:30px}.q5 li{display:inline}</style>`;

const DEFAULTS = {
  title: 'The river',
  body: '',
  text: TEXT,
  menu: ['Home', 'Boats', 'Locks'],
  side: ['Ten quiet moorings', 'Rope for beginners'],
  related: ['How the locks were built', 'A winter on the water'],
  foot: ['Terms', 'Jobs'],
};
const head = (title) => `<!doctype html><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">`;

/** One page in two kinds of markup. Each takes the parts that are to differ from the defaults. */
export const LAYOUTS = {
  landmarks(parts) {
    const { title, body, text, menu, side, related, foot } = { ...DEFAULTS, ...parts };
    return `${head(title)}<header><nav><ul>${entries(menu)}</ul></nav></header>
      <main><article><h1>${title}</h1>${text}${body}</article>
      <section class="related"><h2>Related</h2><ul>${entries(related)}</ul></section></main>
      <aside><ul>${entries(side)}</ul></aside><footer><ul>${entries(foot)}</ul></footer>`;
  },
  divs(parts) {
    const { title, body, text, menu, side, related, foot } = { ...DEFAULTS, ...parts };
    return `${head(title)}${STYLE}<div class="q5"><ul>${entries(menu)}</ul></div>
      <div class="q1"><div class="q2"><div class="q6"><div class="q4">${title}</div>${text}${body}</div>
      <div class="q7"><div>Further afield</div><ul>${entries(related)}</ul></div></div>
      <div class="q3"><ul>${entries(side)}</ul></div></div><div class="q5"><ul>${entries(foot)}</ul></div>`;
  },
};
