import { siteOf } from '../model/url.js';
import type { Tables } from '../store/store.js';

export interface Graph {
  /** The stored pages. */
  readonly total: number;
  /** Most important first. */
  readonly nodes: readonly {
    readonly url: string;
    readonly title: string | null;
    readonly site: string;
    readonly importance: number;
  }[];
  /** From one node to another, by their places. */
  readonly links: readonly (readonly [number, number])[];
}

export function graphOf(store: Tables<'catalogue' | 'links' | 'pages' | 'ranks'>, limit: number): Graph {
  const query = { state: 'ok', sort: 'importance', isDescending: true, offset: 0, limit } as const;
  const { total, ids } = store.catalogue.find(query);
  const places = new Map(ids.map((id, place) => [id, place]));
  const nodes = ids.map((id) => {
    const { url, title } = store.pages.get(id);
    return { url, title, site: siteOf(url), importance: store.ranks.importanceOf(id) };
  });
  const links = ids.flatMap((id, from) =>
    store.links.followedFrom(id).flatMap((target) => {
      const to = places.get(target);
      return to === undefined || to === from ? [] : [[from, to] as const];
    }),
  );
  return { total, nodes, links };
}
