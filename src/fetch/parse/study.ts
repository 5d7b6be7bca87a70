import { markdownOf } from '../../model/block.js';
import { hashOf } from '../../model/hash.js';
import type { Input, Inputs } from '../../model/inputs.js';
import { withoutQueries } from '../../model/url.js';
import type { Studied } from '../../reading/parse/parse-tasks.js';
import type { Asset } from '../../reading/parse/vocabulary.js';
import { THREAD_POOL } from '../../reading/thread-pool.js';
import { templateOf, withoutCacheBusters } from '../../site/endpoints.js';
import type { ExtractedContent } from '../../visit/results.js';
import type { HostTemplates, Learned } from './host-templates.js';

/** What a render has shown about parsing its page. */
export interface Verdict {
  /** As the end of the sentence "It …". */
  readonly unparsable?: string | undefined;
  /** The key of a template that no longer holds. */
  readonly dropped?: string | undefined;
  /** That template has vouched for other pages, and would have been wrong about this one. */
  readonly hasMisled?: boolean | undefined;
  readonly residue?: string | undefined;
}

type Taught = Extract<Studied, { kind: 'taught' }>;

const addressOf = ({ url, body }: Input): string => `${withoutCacheBusters(url)} ${body}`;
const loadsForItself = ({ url }: Input): string => `loads ${withoutQueries(url)} for itself`;

/** Equal for two loads with the same content. */
export function digestOf({ content: { title, blocks } }: Pick<ExtractedContent, 'content'>): string {
  return hashOf(`${title}\n${markdownOf(blocks)}`);
}

/** Lets a full render teach its page's template, or check it. */
export async function study(host: HostTemplates, render: ExtractedContent, signal: AbortSignal): Promise<Verdict> {
  const { inputs, sources, snapshot, packedSnapshot, content, rules } = render;
  const { url } = snapshot;
  if (!inputs || inputs.unexplained) return { unparsable: inputs?.unexplained };
  const html = sources?.get(url)?.text;
  const loaded = inputs.replies.filter(({ role }) => role !== 'document');
  if (!sources || html === undefined || inputs.replies.length !== loaded.length + 1) return {};
  const own = loaded.find((input) => input.role === 'frame' || (input.role === 'data' && templateOf(input, url)));
  if (own) return { unparsable: loadsForItself(own) };

  // The page has just shown which scripts and styles have changed under their names.
  const isOutdated = ({ assets }: Learned): boolean =>
    loaded.some(
      (input) =>
        (input.role === 'code' || input.isShared) && (assets.get(addressOf(input)) ?? input).hash !== input.hash,
    );
  for (const [key, learned] of [...host.templates]) if (isOutdated(learned)) host.templates.delete(key);

  const assets = loaded.map(({ url: at, role }): Asset => {
    const { text = '', isStyle = false } = sources.get(at) ?? {};
    return { text, kind: role !== 'code' ? 'data' : isStyle ? 'style' : 'script' };
  });
  const served = {
    url,
    html,
    rules,
    assets,
    counterexamples: host.counterexamples,
    render: { snapshot, packedSnapshot, content },
  };
  const studied = await host.withTemplate<Studied>((given) => {
    const known = [...host.templates.values()].find(({ json }) => json === given.template);
    const hasNewAssets = loaded.some((input) => !known?.assets.has(addressOf(input)));
    return THREAD_POOL.run('studyRender', { ...served, ...given, hasNewAssets }, signal);
  });
  if (studied.kind === 'taught')
    return {
      ...teach(host, studied, inputs, { url, digest: digestOf(render) }),
      residue: studied.residue && `${studied.key} ${studied.residue}`,
    };
  if (studied.kind === 'added' || (studied.kind === 'refuted' && studied.isAddedTo))
    host.noteCounterexample({ key: studied.key, url, html });
  if (studied.kind !== 'refuted') return { unparsable: studied.reason };
  const learned = host.templates.get(studied.key);
  host.templates.delete(studied.key);
  const isEdited = loaded.some((input) => (learned?.assets.get(addressOf(input)) ?? input).hash !== input.hash);
  // A restored template that was never found current has vouched for nothing in this pass.
  const hasMisled = Boolean(learned?.parsed) && !(isEdited && !learned?.isCurrent);
  return { unparsable: studied.reason, dropped: studied.key, hasMisled };
}

function teach(
  host: HostTemplates,
  { key, template, isScripted, novelty }: Taught,
  inputs: Inputs,
  sample: NonNullable<Learned['sample']>,
): Verdict {
  const { replies, clockReads = [], ...rest } = inputs;
  // An asset's every byte must stay the same, so it needs no cuts.
  const bare = replies.filter(({ role }) => role !== 'document').map(({ stamps: _, leaves: __, ...input }) => input);
  const assets = new Map(bare.map((input) => [addressOf(input), input]));
  const learned = host.templates.get(key);
  // A page's own URL among its clock reads stands for the times in its data, which are not another page's.
  const places = [...new Set([...(learned?.shared.clockReads ?? []), ...clockReads])].filter(
    (place) => place !== sample.url,
  );
  const shared = { ...rest, clockReads: places };
  if (!learned) {
    const { readHeaders } = replies[0] as Input;
    const isCurrent = Promise.resolve(true);
    host.templates.set(key, {
      json: template,
      isScripted,
      assets,
      readHeaders,
      shared,
      passes: 0,
      parsed: 0,
      isCurrent,
      sample,
    });
    return {};
  }

  // Data that only some pages ask for may bring content on another day, so no such page may stand for others.
  const added = bare.filter((input) => learned.assets.get(addressOf(input))?.hash !== input.hash);
  const data = added.find(({ role }) => role === 'data');
  const lacksData = [...learned.assets].some(([address, { role }]) => role === 'data' && !assets.has(address));
  if (lacksData || (data && !novelty)) {
    host.templates.delete(key);
    return { dropped: key, unparsable: data && loadsForItself(data) };
  }
  if (data) return { unparsable: loadsForItself(data) };

  for (const input of added) learned.assets.set(addressOf(input), input);
  const passes = added.length > 0 ? 0 : learned.passes + 1;
  Object.assign(
    learned,
    { json: template, shared, passes, isSaved: false },
    learned.sample && { sample, sampling: undefined },
  );
  return { unparsable: added[0] && loadsForItself(added[0]) };
}
