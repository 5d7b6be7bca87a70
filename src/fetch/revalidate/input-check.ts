import type { Failure } from '../../model/failure.js';
import type { Fingerprint, Input } from '../../model/inputs.js';
import { endpointOf, isNamedAsAd, namesBuild } from '../../site/endpoints.js';
import { differences, WHOLE } from '../../site/fingerprint.js';
import { type Mask, masksBetween } from '../../site/masks.js';
import { timeOf } from '../../site/times.js';
import type { Lessons } from '../../store/lessons.js';
import type { PageRow } from '../../store/pages.js';
import type { Asking, FreshReplies, FreshReply } from './fresh-replies.js';

/** With more that has moved, the page is simply drawn. */
const MOST_STUDIED = 4;

/** One page's recorded inputs beside what their URLs answer now. */
export class InputCheck {
  #fresh = new Map<Input, FreshReply>();

  constructor(
    private readonly page: PageRow,
    private readonly lessons: Lessons,
    private readonly replies: FreshReplies,
    private readonly asking: Omit<Asking, 'isConditional'>,
  ) {}

  /** Returns a failure that concerns the page's host: no answer for a document, or a wish for a pause. */
  async ask(inputs: readonly Input[]): Promise<Failure | undefined> {
    const askOne = async (input: Input): Promise<[Input, FreshReply]> => [
      input,
      await this.replies.shared(input, { ...this.asking, isConditional: this.#trustsEtag(input) }),
    ];
    this.#fresh = new Map(await Promise.all(inputs.filter((input) => !this.#isMaskedAd(input)).map(askOne)));
    const { origin } = new URL(this.page.url);
    for (const [input, fresh] of this.#fresh) {
      this.#judgeEtag(input, fresh);
      const { failure } = fresh;
      if (!failure || !input.url.startsWith(`${origin}/`)) continue;
      if (failure.retryAfter !== undefined || failure.status === 429 || input.url === this.page.requestUrl)
        return failure;
    }
    return undefined;
  }

  /** The inputs that differ, under today's masks. */
  moved(): Input[] {
    return [...this.#fresh].filter(([input, fresh]) => this.#unmasked(input, fresh).length > 0).map(([input]) => input);
  }

  /** Whether a time that an input named has come. One that it no longer names was only a token's expiry. */
  hasPassedDeadline(): boolean {
    return [...this.#fresh].some(([{ deadlines = [], hash }, fresh]) =>
      deadlines.some((time) => timeOf(time) <= Date.now() && (fresh.hash === hash || fresh.text?.includes(time))),
    );
  }

  /** Asks once more for what has moved. Returns the masks that would cover all of it, if there are such. */
  async study(pageText: string): Promise<{ name: string; isEvident: boolean }[] | undefined> {
    const moved = this.moved();
    if (moved.length > MOST_STUDIED || moved.some(({ role }) => role === 'document' || role === 'file'))
      return undefined;
    const found = [];
    for (const input of moved) {
      const fresh = this.#fresh.get(input) as FreshReply;
      const masks = await this.#masksOf(input, fresh, pageText);
      if (this.#unmasked(input, fresh).some((path) => !masks.some((mask) => mask.path === path))) return undefined;
      found.push(...masks.map(({ path, isEvident }) => ({ name: this.#maskName(input, path), isEvident })));
    }
    return found;
  }

  /** Of the inputs of a render just made, one that the plain request before it did not match. */
  restless(drawn: readonly Input[]): Input | undefined {
    const freshByUrl = new Map([...this.#fresh].map(([{ url }, fresh]) => [url, fresh]));
    return drawn.find((input) => this.#unmasked(input, freshByUrl.get(input.url) ?? input).length > 0);
  }

  async #masksOf(input: Input, fresh: FreshReply, text: string): Promise<Mask[]> {
    if (fresh.status !== input.status) return [];
    const asking = { ...this.asking, isConditional: false };
    const first = fresh.text ?? (await this.replies.ask(input, asking)).text;
    const second = (await this.replies.ask(input, asking)).text;
    return first === undefined || second === undefined
      ? []
      : masksBetween(input, [first, second], { url: this.page.url, text });
  }

  #unmasked(input: Input, fresh: Fingerprint): string[] {
    return differences(input, fresh).filter(
      (path) => !this.lessons.has(this.page.hostId, 'mask', this.#maskName(input, path)),
    );
  }

  /** Nothing in its reply counts, and asking would only pass for a view of the ad. */
  #isMaskedAd(input: Input): boolean {
    const paths = Object.keys(input.paths ?? { [WHOLE]: '' });
    const leaves = paths.filter(
      (path) => !paths.some((other) => other.startsWith(`${path}.`) || other === `${path}[]`),
    );
    return (
      isNamedAsAd(input.url) &&
      leaves.every((path) => this.lessons.has(this.page.hostId, 'mask', this.#maskName(input, path)))
    );
  }

  #maskName({ url }: Input, path: string): string {
    return `${endpointOf(url, this.page.url)} ${path}`;
  }

  /** A server may answer 304 for ever, so an ETag is believed only with a reason. */
  #trustsEtag({ url, etag, isDigest }: Input): boolean {
    if (!etag) return false;
    const record = this.lessons.get(this.page.hostId, 'etag', endpointOf(url, this.page.url));
    return record === 'moves' || (record === undefined && (isDigest === true || namesBuild(url)));
  }

  #judgeEtag(input: Input, fresh: FreshReply): void {
    if (!input.etag || !fresh.etag || input.hash === fresh.hash) return;
    const name = endpointOf(input.url, this.page.url);
    // Compression may add to a tag, or weaken it.
    const core = (etag: string): string => etag.replace(/^W\/|-(gzip|br|zstd)(?="?$)/g, '');
    const verdict = core(input.etag) === core(fresh.etag) ? 'sticks' : 'moves';
    const record = this.lessons.get(this.page.hostId, 'etag', name);
    if (record !== 'sticks' && record !== verdict) this.lessons.set(this.page.hostId, 'etag', name, verdict);
  }
}
