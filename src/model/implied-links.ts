/** Gives an element's attribute, if it has it. */
type Attribute = (name: string) => string | null | undefined;

/**
 * The URL, as written, of the page that a `<link>` or an `<option>` leads to. `onChange` is the handler of an option's
 * `<select>`. This also runs in the page, so it uses nothing outside itself.
 */
export function impliedTarget(tag: string, attribute: Attribute, onChange = ''): string | undefined {
  if (tag === 'link') {
    const rels = (attribute('rel') ?? '').toLowerCase().split(/\s+/);
    const isTranslation = rels.includes('alternate') && Boolean(attribute('hreflang'));
    const isInSeries = rels.some((rel) => /^(next|prev|previous|first|last)$/.test(rel));
    const isPage = /^$|html/i.test(attribute('type') ?? '');
    return (isPage && (isTranslation || isInSeries) && attribute('href')?.trim()) || undefined;
  }
  if (tag !== 'option' || typeof attribute('disabled') === 'string') return undefined;
  // "Europe/Berlin" and "2.1" are relative URLs too, but count only where the handler goes to the bare value.
  const URL_FORM = /^(https?:\/\/|\.{0,2}\/|#[/!]|\?[\w-]+=)|^[^\s:]+\.(x?html?|php|aspx?|jsp)([?#]|$)/i;
  const GOES_TO_VALUE = /(location(\.href)?\s*=|(location\.(assign|replace)|open)\()\s*[\w.[\]]*\bvalue\s*($|[;,)}])/;
  const value = attribute('value')?.trim() ?? '';
  const named = (attribute('data-url') ?? attribute('data-href'))?.trim() ?? '';
  if (URL_FORM.test(value) || (GOES_TO_VALUE.test(onChange) && !/^(|#|0|-1)$/.test(value))) return value;
  return URL_FORM.test(named) ? named : undefined;
}
