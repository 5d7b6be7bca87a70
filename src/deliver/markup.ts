import { printable } from '../model/printable.js';

/** Text as it may stand in HTML or XML, in an attribute too. */
export function escaped(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '')
    .replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
