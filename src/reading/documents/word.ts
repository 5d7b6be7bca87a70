import { type ChildNode, isTag, isText } from 'domhandler';
import { parseDocument } from 'htmlparser2';
import mammoth from 'mammoth';
import type { SnapshotNode } from '../../model/snapshot.js';
import { Allowance, checkedDepth, DAMAGED, type DocumentBody, ENCRYPTED, NO_TEXT, Unreadable } from './elements.js';
import { checkZipSize } from './unpacked-size.js';

/** Both the format of Word 97 and an encrypted file of today's are compound files, which begin with these bytes. */
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');
const INLINE = /^(a|strong|em|s|sup|sub|br|input)$/;
const OPTIONS = {
  styleMap: ["p[style-name='Title'] => h1:fresh", "p[style-name='Quote'] => blockquote > p:fresh"],
  includeEmbeddedStyleMap: false,
  externalFileAccess: false,
  convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
};

/** Word keeps running headers and page numbers apart from the text, so they never come up. */
export async function readWord(buffer: Buffer): Promise<DocumentBody> {
  if (buffer.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE))
    throw new Unreadable(
      buffer.includes('EncryptedPackage', 0, 'utf16le') ? ENCRYPTED : 'it is in the old .doc format',
    );
  let html: string;
  try {
    checkZipSize(buffer);
    html = (await mammoth.convertToHtml({ buffer }, OPTIONS)).value;
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable(DAMAGED);
  }
  const allowance = new Allowance();
  let hasText = false;
  const convert = (node: ChildNode, depth: number): SnapshotNode[] => {
    checkedDepth(depth);
    if (isText(node)) {
      allowance.spend(node.data.length, 0);
      hasText ||= node.data.trim() !== '';
      return [node.data];
    }
    if (!isTag(node) || node.name === 'img' || /^#(foot|end)note-ref-/.test(node.attribs.href ?? '')) return [];
    const { name: tag, attribs } = node;
    const children = node.children.flatMap((child) => convert(child, depth + 1));
    // Word renames its bookmarks as it saves, so a link within the file is only its text.
    if (tag === 'a' && !/^(https?|mailto):/i.test(attribs.href ?? '')) return children;
    if (!INLINE.test(tag)) allowance.spend(0);
    const { id: _, ...attrs } = attribs;
    const state = tag === 'input' && { checked: 'checked' in attribs };
    return [{ tag, attrs, children, ...state, ...(INLINE.test(tag) && { inline: true }) }];
  };
  const children = parseDocument(html).children.flatMap((node) => convert(node, 0));
  if (!hasText) throw new Unreadable(NO_TEXT);
  return { children };
}
