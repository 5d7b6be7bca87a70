/** Writes presentation MathML as TeX, for a formula that comes without its source. Symbols stay Unicode. */
export function texOfMathml(math: Element): string {
  const ACCENTS: Record<string, string> = {
    '^': 'hat',
    ˆ: 'hat',
    '¯': 'bar',
    '‾': 'bar',
    '→': 'vec',
    '~': 'tilde',
    '˙': 'dot',
  };
  const FUNCTION = /^(a?(sin|cos|tan)h?|cot|log|ln|exp|lim|min|max|det|gcd|sup|inf)$/;
  const DEEPEST = 100;
  const group = (tex = ''): string => ([...tex].length === 1 ? tex : `{${tex}}`);
  const base = (tex = ''): string => (/^(\d+|\\[a-z]+ )$/.test(tex) ? tex.trim() : group(tex));

  const write = (element: Element, depth: number): string => {
    const tag = element.localName;
    if (depth > DEEPEST || /^(annotation(-xml)?|mphantom)$/.test(tag)) return '';
    if (element.childElementCount === 0) {
      // U+2061 to U+2064 are the invisible operators, such as "times".
      const text = element.textContent.replace(/[\u2061-\u2064]/g, '').replace(/[{}%#&$_]/g, '\\$&');
      if (tag === 'mtext' || tag === 'ms') return text.trim() === '' ? ' ' : `\\text{${text}}`;
      return FUNCTION.test(text.trim()) ? `\\${text.trim()} ` : text.trim();
    }
    const parts = [...element.children].map((child) => write(child, depth + 1));
    const [first, second, third] = parts;
    switch (tag) {
      case 'mfrac':
        return element.getAttribute('linethickness')?.match(/^0\D*$/)
          ? `{${first} \\atop ${second}}`
          : `\\frac{${first}}{${second}}`;
      case 'msqrt':
        return `\\sqrt{${parts.join('')}}`;
      case 'mroot':
        return `\\sqrt[${second}]{${first}}`;
      case 'mover':
      case 'msup': {
        const accent = tag === 'mover' && ACCENTS[element.lastElementChild?.textContent.trim() ?? ''];
        return typeof accent === 'string' ? `\\${accent}{${first}}` : `${base(first)}^${group(second)}`;
      }
      case 'munder':
      case 'msub':
        return `${base(first)}_${group(second)}`;
      case 'munderover':
      case 'msubsup':
        return `${base(first)}_${group(second)}^${group(third)}`;
      case 'mfenced':
        return `${element.getAttribute('open') ?? '('}${parts.join(',')}${element.getAttribute('close') ?? ')'}`;
      case 'mtable':
        return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
      case 'mtr':
        return parts.join(' & ');
      default:
        return parts.join('');
    }
  };
  return write(math, 0);
}
