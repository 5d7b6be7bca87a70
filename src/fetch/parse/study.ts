import type { Input, Inputs } from '../../model/inputs.js';
import type { Studied } from '../../reading/parse/parse-tasks.js';
import type { Asset } from '../../reading/parse/vocabulary.js';
import { THREAD_POOL } from '../../reading/thread-pool.js';
import { templateOf, withoutCacheBusters } from '../../site/endpoints.js';
import type { ExtractedContent } from '../../visit/results.js';
import type { HostTemplates, Learned } from './host-templates.js';

/** What a render has shown about parsing its page. Each reason ends the sentence "It …". */
export interface Verdict {
  readonly unparsable?: string | undefined;
  /** Set if a template would have vouched for the page, wrongly. */
  readonly refuted?: Learned | undefined;
  readonly residue?: string | undefined;
}

const keyOf = ({ url, body, status, hash, role }: Input): string =>
  `${role} ${withoutCacheBusters(url)} ${body} ${status} ${hash}`;

/** Lets a full render teach its page's template, or check it. */
export async function study(host: HostTemplates, render: ExtractedContent, signal: AbortSignal): Promise<Verdict> {
  const { inputs, sources, snapshot, packedSnapshot, content, rules } = render;
  const { url } = snapshot;
  if (!inputs || inputs.unexplained) return { unparsable: inputs?.unexplained };
  const documents = inputs.replies.filter(({ role }) => role === 'document');
  const html = sources?.get(url)?.text;
  if (!sources || html === undefined || documents.length !== 1) return {};
  const { replies, ...shared } = inputs;
  const loaded = replies.filter(({ role }) => role !== 'document');
  const own = loaded.find((input) => input.role === 'frame' || (input.role === 'data' && templateOf(input, url)));
  if (own) return { unparsable: `loads ${own.url.split('?', 1)[0]} for itself` };

  const assets = loaded.map(({ url: at, role }): Asset => {
    const { text = '', isStyle = false } = sources.get(at) ?? {};
    return { text, kind: role !== 'code' ? 'data' : isStyle ? 'style' : 'script' };
  });
  const served = { url, html, rules, render: { snapshot, packedSnapshot, content } };
  const studied = await host.withTemplate<Studied>(({ template, keys }) => {
    const known = [...host.templates.values()].find(({ json }) => json === template);
    const hasNew = loaded.some((input) => !known?.assets.has(keyOf(input)));
    return THREAD_POOL.run('studyRender', { ...served, template, keys, assets, hasNewAssets: hasNew }, signal);
  });
  if (studied.kind !== 'taught' && studied.kind !== 'refuted') return { unparsable: studied.reason };
  const learned = host.templates.get(studied.key);
  if (studied.kind === 'refuted') {
    host.templates.delete(studied.key);
    return { unparsable: studied.reason, refuted: learned };
  }

  const residue = studied.residue && `${studied.key} ${studied.residue}`;
  const byKey = new Map(loaded.map((input) => [keyOf(input), input]));
  if (!learned) {
    const { template: json, isScripted } = studied;
    const { readHeaders } = documents[0] as Input;
    host.templates.set(studied.key, {
      json,
      isScripted,
      assets: byKey,
      readHeaders,
      shared: merged({}, shared, url),
      passes: 0,
      parsed: 0,
    });
    return { residue };
  }
  // Data that only some pages ask for may bring content on another day, so no such page may stand for others.
  const added = [...byKey].filter(([key]) => !learned.assets.has(key)).map(([, input]) => input);
  const data = added.find(({ role }) => role === 'data');
  if ([...learned.assets].some(([key, { role }]) => role === 'data' && !byKey.has(key)) || (data && !studied.novelty)) {
    host.templates.delete(studied.key);
    return { residue, unparsable: data && `loads ${data.url.split('?', 1)[0]} for itself`, refuted: data && learned };
  }
  if (data) return { residue, unparsable: `loads ${data.url.split('?', 1)[0]} for itself` };

  for (const input of added) learned.assets.set(keyOf(input), input);
  learned.json = studied.template;
  learned.shared = merged(learned.shared, shared, url);
  learned.passes = added.length > 0 ? 0 : learned.passes + Number(!studied.novelty);
  return { residue, unparsable: added[0] && `loads ${added[0].url.split('?', 1)[0]}, as no page before it did` };
}

/** A page's own URL among its clock reads stands for the times in its data, which are not another page's. */
function merged(known: Learned['shared'], latest: Omit<Inputs, 'replies'>, url: string): Learned['shared'] {
  const clockReads = [...new Set([...(known.clockReads ?? []), ...(latest.clockReads ?? [])])].filter(
    (place) => place !== url,
  );
  return { ...latest, clockReads };
}
