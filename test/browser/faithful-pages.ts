// Each case is HTML and the Markdown that a crawl must store for it. In both, `@@` is a place that a test edits.

const ANSWER = 'Refunds take @@ days to arrive.';
const HIDE = 'position:absolute;width:1px;height:1px;overflow:hidden';
const options = (labels) => `<select>${labels.map((label) => `<option>${label}</option>`).join('')}</select>`;
const range = (length, item) => Array.from({ length }, (_, index) => item(index));
const plan = (cell) => `<table><tr><th>Feature<th>Pro<tr><td>Sign-on<td>${cell}</table>`;
const planRow = (cell) => `| Feature | Pro |\n| --- | --- |\n| Sign-on | ${cell} |`;
const CODE = '```\nif x:\n    go()\n\n7\n```';
const LINES = ['if x:', '    go()', '', '7'];

export const STYLE = `<style>
  .was { text-decoration: line-through } .up { position: relative; top: -0.5em; font-size: 70% }
  .yes::before { content: "✓" } .no::before { content: "✗" } .stock::after { content: " (" attr(data-left) " left)" }
  .glyph::before { content: "\\f00c" } .crumb::after { content: " » " } .tip::after { content: "Hint"; opacity: 0 }
  .counted span::before { counter-increment: line; content: counter(line) ". " }
  .radios > input, .radios > div, .switch > input, .switch > div { display: none }
  #r0:checked ~ .p0, #r1:checked ~ .p1, .switch > :checked ~ div { display: block }
</style>`;

/** Each takes which of its panels is open, and must give the same content for 0 and for 1. */
export const PANELS = {
  'ARIA tabs': [
    (
      open,
    ) => `<div role=tablist>${range(2, (n) => `<button role=tab aria-selected=${n === open} aria-controls=t${n}>${['npm', 'pip'][n]}</button>`).join('')}</div>
      <div role=tabpanel id=t0 ${open ? 'hidden' : ''}><pre style="overflow:auto">npm i boat</pre></div>
      <div role=tabpanel id=t1 ${open ? '' : 'hidden'}><pre style="overflow:auto">pip install boat==@@</pre><span style="${HIDE}">Copied</span>
        <p style="position:absolute;left:-9999px">Off the page</p><p hidden>Sold out</p></div>`,
    '**npm**\n\n```\nnpm i boat\n```\n\n**pip**\n\n```\npip install boat==@@\n```',
  ],
  'radio tabs': [
    (
      open,
    ) => `<div class=radios>${range(2, (n) => `<input type=radio name=os id=r${n} ${n === open ? 'checked' : ''}><label for=r${n}>${['Linux', 'Mac'][n]}</label>`).join('')}
      <div class=p0>Use the archive.</div><div class=p1>${ANSWER}</div></div>`,
    `**Linux**\n\nUse the archive.\n\n**Mac**\n\n${ANSWER}`,
  ],
  'tabs of links': [
    (open) => `<ul><li><a href="#l0">Sail</a><li><a href="#l1">Row</a></ul>
      <div><p id=l0 ${open ? 'hidden' : ''}>Wait for wind.</p><p id=l1 ${open ? '' : 'hidden'}>${ANSWER}</p></div>`,
    `**Sail**\n\nWait for wind.\n\n**Row**\n\n${ANSWER}`,
  ],
  'panels of flex': [
    (open) =>
      `<div role=tablist><b role=tab>Month</b><b role=tab>Year</b></div>${range(2, (n) => `<div role=tabpanel class=price style="display:${n === open ? 'flex' : 'none'}"><span>$${['2', '@@'][n]}</span><span>each</span></div>`).join('')}`,
    '**Month**\n\n$2\n\neach\n\n**Year**\n\n$@@\n\neach',
  ],
  'scripted details': [
    (open) =>
      `<details ${open ? 'open' : ''}><summary>Refunds</summary><div style="${open ? '' : 'display:none;height:0'}"><p>${ANSWER}</div></details>`,
    `Refunds\n\n${ANSWER}`,
  ],
  accordion: [
    (
      open,
    ) => `<div><h3><button aria-expanded=${!!open} aria-disabled=${!!open}>Refunds <span>${open ? '−' : '+'}</span></button></h3>
      <div style="${open ? '' : 'visibility:hidden;height:0;overflow:hidden'}"><p>${ANSWER}</div></div>`,
    `### Refunds\n\n${ANSWER}`,
  ],
  'until found': [(open) => `<div ${open ? '' : 'hidden=until-found'} style="overflow:hidden">${ANSWER}</div>`, ANSWER],
  'rolled up': [
    (open) =>
      `<div><div>How long?</div><div style="overflow:hidden;max-height:${open ? '9em' : 0}">${ANSWER}</div></div>`,
    `How long?\n\n${ANSWER}`,
  ],
  'read more': [
    (open) => `<p>Keep the box.<p ${open ? '' : 'hidden'}>${ANSWER}</p><button>Read more</button>`,
    `Keep the box.\n\n${ANSWER}`,
  ],
  'checkbox accordion': [
    (open) =>
      `<div class=switch><input type=checkbox id=c ${open ? 'checked' : ''}><label for=c>Refunds</label><div>${ANSWER}</div></div>`,
    `Refunds\n\n${ANSWER}`,
  ],
};

/** Each has two states, and going from the first to the second is a change. */
export const STATES = {
  disabled: (on) => [
    `<p>$5 <button ${on ? 'disabled' : ''}>Add to cart</button>`,
    `$5 Add to cart${on ? ' (disabled)' : ''}`,
  ],
  'aria-disabled': (on) => [
    `<p>$6 <span role=button aria-disabled=${on}>Add to cart</span>`,
    `$6 Add to cart${on ? ' (disabled)' : ''}`,
  ],
  fieldset: (on) => [
    `<fieldset ${on ? 'disabled' : ''}>$7 <input type=submit value="Add to cart"></fieldset>`,
    `$7 Add to cart${on ? ' (disabled)' : ''}`,
  ],
  option: (on) => [`<p>Size ${options(['S', on ? 'M, sold out' : 'M'])}`, `Size S / M${on ? ', sold out' : ''}`],
  'disabled option': (on) => [
    `<p>Oar <select><option>Ash<option ${on ? 'disabled' : ''}>Oak</select>`,
    `Oar Ash / Oak${on ? ' (disabled)' : ''}`,
  ],
  'long select with prices': (on) =>
    [options, (labels) => labels.join(' / ')].map((form) =>
      form(range(35, (n) => `${n} m, $${on && n === 7 ? 9 : n}`)),
    ),
  'long select': (on) => [
    `<p>Ship to ${options(range(250, (n) => `Land ${n}${on && n === 99 ? ' unavailable' : ''}`))}`,
    `Ship to (250 options${on ? ', among them Land 99 unavailable' : ''})`,
  ],
  ...Object.fromEntries(
    Object.entries({
      'aria-label': (name) => `<i class=glyph aria-label="${name}"></i>`,
      'svg title': (name) => `<svg width=9 height=9><title>${name}</title></svg>`,
      title: (name) => `<span title="${name}" aria-hidden=true></span>`,
      'role=img': (name) => `<span role=img aria-label="${name}">done</span>`,
      'inline image': (name) => `<img src="data:," alt="${name}">`,
      'screen reader': (name) => `<i class=glyph aria-hidden=true></i><span style="${HIDE}">${name}</span>`,
    }).map(([kind, icon]) => [
      kind,
      (on) => [icon, (name) => name].map((form, at) => [plan, planRow][at](form(on ? 'Not included' : 'Included'))),
    ]),
  ),
  swatch: (on) => [
    `<p>Hull <button aria-label=Red ${on ? 'disabled' : ''}></button>`,
    `Hull${on ? ' Red (disabled)' : ''}`,
  ],
  'cross in a list': (on) => [
    `<p><svg class="icon-${on ? 'cross' : 'check'}" width=9 height=9></svg> Mooring`,
    `${on ? '✗ ' : ''}Mooring`,
  ],
  'generated glyph': (on) => [plan(`<span class=${on ? 'no' : 'yes'}></span>`), planRow(on ? '✗' : '✓')],
  'nameless icon': (on) => [plan(`<i class="glyph icon-${on ? 'times' : 'check'}"></i>`), planRow(on ? '✗' : '✓')],
  'generated text': (on) => [`<p class=stock data-left=${on ? 2 : 9}>Rope`, `Rope (${on ? 2 : 9} left)`],
  tick: (on) => [
    `<ul><li><input type=checkbox disabled ${on ? 'checked' : ''}> Caulk<li><label>Paint <input type=checkbox></label></ul>`,
    `- [${on ? 'x' : ' '}] Caulk\n- [ ] Paint`,
  ],
  power: (on) => [`<p>Up to 10${on ? '<sup>6</sup>' : '6'} rows`, `Up to 10${on ? '⁶' : '6'} rows`],
  struck: (on) => [`<p><span class=${on ? 'was' : 'is'}>$80</span> $60`, on ? '~~$80~~ $60' : '$80 $60'],
};

const FRACTION = '<mfrac><msup><mi>a</mi><mn>2</mn></msup><mi>b</mi></mfrac>';
const TEX = '\\frac{a^2}{b}';

export const COPIES = {
  KaTeX: [
    `<p>So <span><span style="${HIDE}"><math><semantics><mi>z</mi><annotation encoding="application/x-tex">${TEX}</annotation></semantics></math></span><span aria-hidden=true>b a 2</span></span>.`,
    `So $${TEX}$.`,
  ],
  Wikipedia: [
    `<p>So <span><span style="display:none"><math alttext="{\\displaystyle ${TEX}}"><mi>z</mi></math></span><img src="/f.svg" aria-hidden=true alt="z"></span>.`,
    `So $${TEX}$.`,
  ],
  'MathJax 2': [
    `<div class=MathJax_Display>b a 2</div><script type="math/tex; mode=display">${TEX}</script>`,
    `$$${TEX}$$`,
  ],
  'MathJax 3': [
    `<p>So <mjx-container id=m>z</mjx-container>.<script>
      MathJax = { startup: { document: { math: [{ math: ${JSON.stringify(TEX)}, typesetRoot: m, inputJax: { name: 'TeX' } }] } } }</script>`,
    `So $${TEX}$.`,
  ],
  MathML: [`<p>So <math>${FRACTION}</math>.`, `So $${TEX}$.`],
  'a column of numbers': [`<table><tr><td><pre>1\n2\n3\n4</pre><td><pre>${LINES.join('\n')}</pre></table>`, CODE],
  'a row for each line': [
    `<table>${LINES.map((line, n) => `<tr><td>${n + 1}<td style="white-space:pre;font-family:monospace">${line}`).join('')}</table>`,
    CODE,
  ],
  'a table in code': [
    `<pre><code><table>${LINES.map((line, n) => `<tr><td>${n + 1}<td>${line}`).join('')}</table></code></pre>`,
    CODE,
  ],
  'unselectable numbers': [
    `<pre>${LINES.map((line, n) => `<span style="user-select:none">${n + 1} </span><span>${line}</span>`).join('\n')}</pre>`,
    CODE,
  ],
  'lines of flex': [
    `<pre>${LINES.map((line, n) => `<div style="display:flex"><span>${n + 1}</span><span>${line}</span></div>`).join('')}</pre>`,
    CODE,
  ],
  counters: [`<pre class=counted>${LINES.map((line) => `<span>${line}</span>`).join('\n')}</pre>`, CODE],
  gutter: [`<div style="display:flex"><div>1<br>2<br>3<br>4</div><pre>${LINES.join('\n')}</pre></div>`, CODE],
  'lines named for their numbers': [
    `<pre>${LINES.map((line) => `<span class=line-number>${line}\n</span>`).join('')}</pre>`,
    CODE,
  ],
  'numbers that are code': ['<pre><span>1</span> ash\n<span>2</span> oak</pre>', '```\n1 ash\n2 oak\n```'],
  'raised and lowered': [
    '<p>H<sub>2</sub>O, 5 m<span class=up>2</span>, x<span style="vertical-align:super">a+b</span>y, Oar<sup>®</sup>',
    'H₂O, 5 m², x^(a+b)y, Oar®',
  ],
  ruby: ['<p><ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>を', '漢字(かんじ)を'],
  'list in a list': [
    '<ol><li>One</li><ul><li>Inner</ul><li>Two<li value=7>Seven</ol>',
    '1. One\n   - Inner\n2. Two\n7. Seven',
  ],
  reversed: ['<ol reversed><li>Silver<li>Gold</ol>', '2. Silver\n1. Gold'],
  definitions: ['<dl><dt style="display:inline">Beam<dd style="display:inline">2 m</dl>', 'Beam\n\n2 m'],
  decorations: [
    '<p><i class=glyph></i><span class=crumb>Oars</span> <q class=tip>float</q> <button><svg aria-label=Close></svg></button>',
    'Oars float',
  ],
  'hidden things': [
    `<h3>Oar</h3><span hidden>Sold out</span><p>Ash. <input aria-describedby=e><span id=e hidden>This field is required.</span></p>
     <div><button aria-expanded=false aria-controls=menu></button><ul id=menu hidden>${range(2, (n) => `<li><a href="#${n}">Place ${n}</a>`).join('')}</ul></div>
     <div><button aria-expanded=false></button><div role=tooltip hidden>A long hint about the oar.</div></div>
     <dialog>Sign up today.</dialog><template>Nothing here.</template>
     <div hidden><h3><button aria-expanded=false>On a phone</button></h3><p hidden>The same again.</div>`,
    '### Oar\n\nAsh.',
  ],
  calendar: [`<p>Leave on ${options(range(7, (n) => `March ${n + 3}`))}`, 'Leave on'],
};

/** An app that draws only the open tab, and only the open one of its answers. */
export const lateApp = (days) => `<div id=root></div><script>
  const button = (attributes, label) => '<button ' + attributes + '>' + label + '</button>';
  root.innerHTML = '<div role=tablist>' + ['Sail', 'Row'].map((label, n) => button('role=tab aria-controls=p' + n, label)).join('') +
    '</div><div role=tabpanel id=p0></div><div role=tabpanel id=p1></div>' +
    ['Why?', 'When?', 'Cancel at any time?', 'Delete account'].map((label) => '<div><h3>' + button('aria-expanded=false', label) + '</h3></div>').join('');
  const tabs = [...root.querySelectorAll('[role=tab]')];
  const select = (chosen) => tabs.forEach((tab, n) => {
    tab.ariaSelected = tab === chosen;
    Object.assign(window['p' + n], { hidden: tab !== chosen, textContent: tab === chosen ? ['Wait for wind.', 'Pull for ${days} days.'][n] : '' });
  });
  tabs.forEach((tab) => tab.addEventListener('click', () => select(tab)));
  select(tabs[0]);
  const questions = [...root.querySelectorAll('h3 button')];
  questions.forEach((question, n) => question.addEventListener('click', () => {
    fetch(n === 3 ? '/account' : '/opened', { method: n === 3 ? 'GET' : 'POST' }).catch(() => {});
    for (const other of questions) { other.ariaExpanded = other === question; other.parentElement.nextElementSibling?.remove() }
    question.parentElement.insertAdjacentHTML('afterend', '<p>Answer ' + n + ' is short.</p>');
  }));
</script>`;
