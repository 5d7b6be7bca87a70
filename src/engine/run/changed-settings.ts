import type { Settings } from '../../model/settings.js';
import type { Intake } from '../../record/intake.js';
import type { Store } from '../../store/store.js';

/** Judges again what earlier runs left out or queued, where the settings or the seeds are no longer the same. */
export function applyChangedSettings(store: Store, intake: Intake, settings: Settings, hasOwnStrategy: boolean): void {
  const { scope, include, exclude, maxDepth, topic, topicExamples, minRelevance, allowPrivate, allowTraps } = settings;
  const starters = store.pages.seeds().length + store.sources.ranges().length;
  store.notes.whenChanged('scope', [scope, include, exclude, maxDepth, starters], () => {
    for (const page of store.pages.unvisited()) if (page.skipReason !== 'nofollow') intake.reconsider(page);
    // What the scope refused of a sitemap was not recorded.
    store.sources.expire(Date.now());
  });
  store.notes.whenChanged('floor', hasOwnStrategy ? [] : [topic, topicExamples, minRelevance], () =>
    intake.lift('off-topic', 'far-from-topic'),
  );
  store.notes.whenChanged('private', allowPrivate, () => allowPrivate && intake.lift('private'));
  store.notes.whenChanged('traps', allowTraps, () => allowTraps && intake.lift('trap'));
  store.notes.set('own strategy', hasOwnStrategy);
  store.sources.retryFailed();
}
