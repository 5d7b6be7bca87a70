import type { Clock } from '../../model/clock.js';
import type { Failure } from '../../model/failure.js';
import type { Fingerprint, Input } from '../../model/inputs.js';
import { endpointOf, isNamedAsAd, namesBuild } from '../../site/endpoints.js';
import { differences, WHOLE } from '../../site/fingerprint.js';
import { type Mask, masksBetween } from '../../site/masks.js';
import { timeOf } from '../../site/times.js';
import type { Tables } from '../../store/store.js';
import type { Visit } from '../../visit/visit.js';
import type { FreshReplies, FreshReply, RequestOptions } from './fresh-replies.js';

/** If more inputs than this have moved, the page is rendered without a search for masks. */
const MOST_STUDIED = 4;

/** Compares one page's recorded inputs with what their URLs answer now. */
export class InputCheck {
  #fresh = new Map<Input, FreshReply>();

  constructor(
    private readonly visit: Visit,
    private readonly store: Tables<'lessons'>,
    private readonly replies: FreshReplies,
    private readonly options: RequestOptions,
    private readonly clock: Clock,
  ) {}

  /** Returns a failure that concerns the page's host: no answer for its document, or a request to slow down. */
  async ask(inputs: readonly Input[]): Promise<Failure | undefined> {
    const askOne = async (input: Input): Promise<[Input, FreshReply]> => [
      input,
      await this.visit.deadline.race(this.replies.shared(input, this.options, this.#trustsEtag(input))),
    ];
    this.#fresh = new Map(await Promise.all(inputs.filter((input) => !this.#isMaskedAd(input)).map(askOne)));
    const { origin } = new URL(this.visit.page.url);
    for (const [input, fresh] of this.#fresh) {
      this.#judgeEtag(input, fresh);
      const { failure } = fresh;
      if (!failure || !input.url.startsWith(`${origin}/`)) continue;
      if (failure.retryAfter !== undefined || failure.status === 429 || input.url === this.visit.page.requestUrl)
        return failure;
    }
    return undefined;
  }

  /** The inputs that differ, under today's masks. */
  moved(): Input[] {
    return [...this.#fresh].filter(([input, fresh]) => this.#unmasked(input, fresh).length > 0).map(([input]) => input);
  }

  /** Whether a future time that an input named has now come. A time that it no longer names was only a token's expiry. */
  hasPassedDeadline(): boolean {
    return [...this.#fresh].some(([{ deadlines = [], hash }, fresh]) =>
      deadlines.some((time) => timeOf(time) <= this.clock.now() && (fresh.hash === hash || fresh.text?.includes(time))),
    );
  }

  /** Asks once more for the inputs that differ. Returns masks for their parts that differ at every request, if those are all. */
  async findMasks(pageText: string): Promise<{ name: string; isEvident: boolean }[] | undefined> {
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

  /** An input of the render just made that differs from the plain request's reply a moment earlier. */
  unsteadyAmong(rendered: readonly Input[]): Input | undefined {
    const freshByUrl = new Map([...this.#fresh].map(([{ url }, fresh]) => [url, fresh]));
    return rendered.find((input) => this.#unmasked(input, freshByUrl.get(input.url) ?? input).length > 0);
  }

  async #masksOf(input: Input, fresh: FreshReply, text: string): Promise<Mask[]> {
    if (fresh.status !== input.status) return [];
    const ask = (): Promise<FreshReply> => this.visit.deadline.race(this.replies.ask(input, this.options));
    const first = fresh.text ?? (await ask()).text;
    const second = (await ask()).text;
    return first === undefined || second === undefined
      ? []
      : masksBetween(input, [first, second], { url: this.visit.page.url, text });
  }

  #unmasked(input: Input, fresh: Fingerprint): string[] {
    return differences(input, fresh).filter((path) => !this.#isMasked(input, path));
  }

  /** An ad whose whole reply is masked is not asked for, since the request would only count as a view of it. */
  #isMaskedAd(input: Input): boolean {
    const paths = Object.keys(input.paths ?? { [WHOLE]: '' });
    const leaves = paths.filter(
      (path) => !paths.some((other) => other.startsWith(`${path}.`) || other === `${path}[]`),
    );
    return isNamedAsAd(input.url) && leaves.every((path) => this.#isMasked(input, path));
  }

  #isMasked(input: Input, path: string): boolean {
    return this.store.lessons.has(this.visit.page.hostId, 'mask', this.#maskName(input, path));
  }

  #maskName({ url }: Input, path: string): string {
    return `${endpointOf(url, this.visit.page.url)} ${path}`;
  }

  /** A server may answer 304 for ever, so an ETag is trusted only if it is a digest, names a build, or has been seen to change. */
  #trustsEtag({ url, etag, isDigest }: Input): boolean {
    if (!etag) return false;
    const record = this.store.lessons.get(this.visit.page.hostId, 'etag', endpointOf(url, this.visit.page.url));
    return record === 'moves' || (record === undefined && (isDigest === true || namesBuild(url)));
  }

  #judgeEtag(input: Input, fresh: FreshReply): void {
    if (!input.etag || !fresh.etag || input.hash === fresh.hash) return;
    const name = endpointOf(input.url, this.visit.page.url);
    // Compression may add to a tag, or weaken it.
    const core = (etag: string): string => etag.replace(/^W\/|-(gzip|br|zstd)(?="?$)/g, '');
    const verdict = core(input.etag) === core(fresh.etag) ? 'sticks' : 'moves';
    const record = this.store.lessons.get(this.visit.page.hostId, 'etag', name);
    if (record !== 'sticks' && record !== verdict)
      this.store.lessons.set(this.visit.page.hostId, 'etag', name, this.clock.now(), verdict);
  }
}
