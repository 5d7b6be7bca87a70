import type { RobotsCache } from '../../hosts/robots-cache.js';
import type { Clock } from '../../model/clock.js';
import { DAY } from '../../model/duration.js';
import { hashOf } from '../../model/hash.js';
import { type Input, RECORDING } from '../../model/inputs.js';
import { CAPTURE_VERSION } from '../../model/snapshot.js';
import { TEMPLATE_VERSION } from '../../reading/parse/template.js';
import type { Tables } from '../../store/store.js';
import type { Visit } from '../../visit/visit.js';
import type { PlainRequests } from '../plain-requests.js';
import { type HostTemplates, type Learned, MOST_TEMPLATES } from './host-templates.js';

interface Stored extends Omit<Learned, 'assets' | 'isCurrent' | 'isSaved' | 'sampling'> {
  readonly assets: [string, Input][];
  /** Names all that the template holds good for. */
  readonly conditions: string;
}

const LIFETIME = 30 * DAY;

const conditionsOf = ({ settings }: Visit): string =>
  hashOf(JSON.stringify([TEMPLATE_VERSION, RECORDING, CAPTURE_VERSION, settings.emulation]));

/** Keeps the templates that have been of use from one pass to the next. */
export class TemplateStore {
  constructor(
    private readonly deps: {
      store: Tables<'lessons'>;
      requests: PlainRequests;
      robots: RobotsCache;
      clock: Clock;
    },
  ) {}

  restore(visit: Visit, { templates }: HostTemplates): void {
    const { store, clock } = this.deps;
    for (const { name, value } of store.lessons.all(visit.page.hostId, 'template', clock.now() - LIFETIME)) {
      const { assets, conditions, ...rest } = JSON.parse(value) as Stored;
      if (conditions === conditionsOf(visit)) templates.set(name, { ...rest, assets: new Map(assets), isSaved: true });
    }
  }

  save(visit: Visit, key: string, learned: Learned): void {
    const { store, clock } = this.deps;
    const { assets, isCurrent: _, sampling: __, isSaved, ...rest } = learned;
    if (isSaved) return;
    learned.isSaved = true;
    const stored: Stored = { ...rest, assets: [...assets], conditions: conditionsOf(visit) };
    store.lessons.set(visit.page.hostId, 'template', key, clock.now(), JSON.stringify(stored));
    store.lessons.keepLatest(visit.page.hostId, 'template', MOST_TEMPLATES);
  }

  forget({ page }: Visit, key: string): void {
    this.deps.store.lessons.delete(page.hostId, 'template', key);
  }

  /** Scripts, styles and data may change under their names, so a restored template's are asked for once in a pass. */
  isCurrent(visit: Visit, learned: Learned): Promise<boolean> {
    const { requests, robots } = this.deps;
    const { origin } = new URL(visit.page.url);
    const isSame = async (input: Input): Promise<boolean> => {
      if (input.url.startsWith(`${origin}/`) && !robots.allows(input.url)) return false;
      const { status, hash } = await requests.ask(visit, input);
      return status === input.status && hash === input.hash;
    };
    learned.isCurrent ??= Promise.all([...learned.assets.values()].map(isSame)).then((all) => all.every(Boolean));
    return visit.deadline.race(learned.isCurrent);
  }
}
