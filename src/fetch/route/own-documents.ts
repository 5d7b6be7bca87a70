import QuickLRU from 'quick-lru';
import { isElement } from '../../content/tree.js';
import { textOf } from '../../model/block.js';
import type { Input, Inputs } from '../../model/inputs.js';
import type { Snapshot, SnapshotNode } from '../../model/snapshot.js';
import { tokensOf } from '../../model/text.js';
import { headOf, inputOf } from '../../site/fingerprint.js';
import { sealed } from '../../site/masks.js';
import { isSameShell, servedIn } from '../../site/server-copy.js';
import { unpack } from '../../store/packing.js';
import type { StoredInputs } from '../../store/page-inputs.js';
import type { Tables } from '../../store/store.js';
import type { ExtractedContent } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';
import { type PlainRequests, textOfReply } from '../plain-requests.js';

/**
 * A routed page has no reply of its own, and the server may have anything at its URL. A route stands for a full load only
 * if that is the app's shell, or the server's own drawing of what the route showed. It is then the page's document.
 */
export class OwnDocuments {
  readonly #shells = new QuickLRU<string, Promise<string | undefined>>({ maxSize: 50 });

  constructor(
    private readonly store: Tables<'inputs' | 'snapshots' | 'versions'>,
    private readonly requests: PlainRequests,
  ) {}

  /** For a stored page whose other inputs are unchanged. Returns whether its document is now among them. */
  async adopt(visit: Visit, inputs: StoredInputs): Promise<boolean> {
    const { id, version } = visit.page;
    const { snapshots, versions } = this.store;
    const { own } = (await this.#vouching(visit, inputs, () => snapshots.latest(id, version).packed)) ?? {};
    if (!own) return false;
    const rest = inputs.replies.filter(({ role }) => role !== 'document');
    const content = own.stamps ? textOf(versions.latestContent(id)?.blocks ?? []) : '';
    const requests = rest.map(({ stamps: _, leaves: __, ...request }) => request);
    const [document] = sealed({ ...inputs, replies: [own, ...requests] }, content, Date.now());
    this.store.inputs.amend(id, { ...inputs, replies: [document as Input, ...rest], lacksOwnDocument: undefined });
    return true;
  }

  /** Returns the inputs of a revisit's route with the page's document among them, or undefined if that rules the route out. */
  async complete(
    visit: Visit,
    { inputs, packedSnapshot }: ExtractedContent,
    isSame: boolean,
  ): Promise<Inputs | undefined> {
    if (!inputs?.lacksOwnDocument) return inputs;
    const { own, code = [] } = (await this.#vouching(visit, inputs, () => packedSnapshot)) ?? {};
    if (!own) return undefined;
    // A document that has changed with no deploy to explain it may hold data that only a full load uses.
    const before = new Map(this.store.inputs.get(visit.page.id)?.inputs.replies.map(({ url, hash }) => [url, hash]));
    const hasChanged = (before.get(own.url) ?? own.hash) !== own.hash;
    if (isSame && hasChanged && code.length > 0 && code.every((url) => before.has(url))) return undefined;
    return {
      ...inputs,
      replies: [own, ...inputs.replies.filter(({ role }) => role !== 'document')],
      lacksOwnDocument: undefined,
    };
  }

  /** `code` is what the document names, unless it is the shell. */
  async #vouching(
    visit: Visit,
    { replies }: Inputs,
    packed: () => Uint8Array,
  ): Promise<{ own: Input; code?: readonly string[] } | undefined> {
    const reply = await this.requests.document(visit);
    const shell = replies.findLast(({ role }) => role === 'document');
    if (!shell || reply.kind === 'failure' || reply.status !== 200) return undefined;
    const request = { url: visit.page.requestUrl, role: 'document', readHeaders: shell.readHeaders } as const;
    const html = textOfReply(reply);
    const own = inputOf(request, reply.status, reply.headers, html);
    if (own.hash === shell.hash) return { own };
    if (headOf({ role: 'document' }, reply.status, reply.headers) !== '') return undefined;
    const shellHtml = await visit.waitFor(this.#shellAt(visit, shell));
    if (shellHtml === undefined) return undefined;
    if (isSameShell(html, shellHtml)) return { own };

    const { words, code, hasDirective } = servedIn(html, request.url);
    const loaded = new Set(replies.map(({ url }) => url));
    if (
      hasDirective ||
      code.length === 0 ||
      !code.every((url) => loaded.has(url) || URL.parse(url)?.origin !== new URL(own.url).origin)
    )
      return undefined;
    // A snapshot has no hidden text, such as a closed menu's. The shell has that too.
    const { title, body } = unpack<Snapshot>(packed());
    const common = servedIn(shellHtml, shell.url).words;
    const shown = new Set(tokensOf(`${title} ${textIn(body)}`));
    const [extra, missing] = [
      [...words].filter((word) => !shown.has(word) && !common.has(word)),
      [...shown].filter((word) => !words.has(word)),
    ];
    return extra.length === 0 && missing.length <= shown.size / 10 ? { own, code } : undefined;
  }

  #shellAt(visit: Visit, shell: Input): Promise<string | undefined> {
    const key = `${visit.freshSince} ${shell.url}`;
    const ask = async (): Promise<string | undefined> => {
      const reply = await this.requests.sendInTurn(visit, shell);
      return reply.kind === 'reply' && reply.status === 200 ? textOfReply(reply) : undefined;
    };
    // The visit that asks may end before it has the answer, which must not end the others.
    const html = this.#shells.get(key) ?? ask().catch(() => undefined);
    this.#shells.set(key, html);
    return html;
  }
}

function textIn(node: SnapshotNode): string {
  return isElement(node) ? `${node.name ?? ''} ${(node.children ?? []).map(textIn).join(' ')}` : node;
}
