import { printable } from '../model/printable.js';

/** Escapes text for HTML or XML, attribute values included. */
export function escaped(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '')
    .replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
