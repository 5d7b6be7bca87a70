import { randomUUID } from 'node:crypto';
import { attempt } from '../deliver/notify/attempt.js';
import { keyOf, type Receiver, Refusal } from '../deliver/notify/receiver.js';
import { receiversOf } from '../deliver/notify/receivers.js';
import { summaryOf } from '../deliver/summary.js';
import type { Diff } from '../model/change.js';
import { checkSettings } from '../model/check-settings.js';
import { DEFAULTS } from '../model/choices.js';
import { SYSTEM_CLOCK } from '../model/clock.js';
import { FreshetError } from '../model/errors.js';
import { smtpOf } from '../model/mail.js';
import type { ChangeMessage } from '../model/messages.js';
import { isoTime } from '../model/page.js';
import { resolveSettings, type SettingsInput } from '../model/settings.js';
import { DEFAULT_WATCH } from '../model/watch.js';
import { pausedWatchError, watchNamed } from '../model/watch-list.js';
import { likelyUrls, type StoredWatch, storedWatches } from '../settings/stored-watches.js';
import { CredentialsFile } from '../store/credentials-file.js';
import { makeFolder } from '../store/files.js';
import type { StorageOption } from './watches.js';

const RECEIVERS = ['email', 'slack', 'discord', 'ntfy', 'webhook', 'onChange'] as const;

/** Receivers that are given here are tried in place of the stored ones, and are not kept. */
export interface TestAlertOptions
  extends StorageOption,
    Pick<SettingsInput, (typeof RECEIVERS)[number] | 'emailFrom' | 'smtp'> {
  /** Only this watch's receivers. */
  watch?: string | undefined;
  signal?: AbortSignal;
}

export interface AlertTest {
  readonly type: 'test-alert';
  readonly kind: Receiver['kind'];
  /** A name that holds no secret. */
  readonly receiver: string;
  /** The watches that name it. */
  readonly watches: readonly string[];
  readonly ok: boolean;
  readonly answer: string;
}

const UNSTORED: StoredWatch = { name: DEFAULT_WATCH, seeds: [], isPaused: false, settings: {} };

/** Sends a sample change to each receiver of the active watches, once. It bypasses the outbox, so it works beside a run. */
export async function testAlert(options: TestAlertOptions = {}): Promise<AlertTest[]> {
  const { storage = DEFAULTS.storage, watch: only, signal = new AbortController().signal, ...rest } = options;
  const given = checkSettings(rest);
  const namesOwn = RECEIVERS.some((name) => given[name]);
  const credentials = new CredentialsFile(storage);
  // A webhook is signed with the storage's key.
  if (given.webhook) makeFolder(storage);
  const trials = new Map<string, { receiver: Receiver; watches: StoredWatch[] }>();
  for (const watch of watchesToTry(storage, only, namesOwn)) {
    const { settings, name } = watch;
    const resolved = resolveSettings({
      ...(namesOwn ? { emailFrom: settings.emailFrom ?? null } : settings),
      ...given,
    });
    const smtp = given.smtp ?? smtpOf(credentials.read(name));
    for (const receiver of receiversOf(resolved, smtp, storage, SYSTEM_CLOCK)) {
      const trial = trials.get(keyOf(receiver)) ?? { receiver, watches: [] };
      trial.watches.push(watch);
      trials.set(keyOf(receiver), trial);
    }
  }
  if (trials.size === 0)
    throw new FreshetError(
      'usage',
      `${only === undefined ? `No active watch in ${storage} has a` : `The watch "${only}" has no`} receiver; give one, such as --email, --slack or --webhook.`,
    );
  const tests: AlertTest[] = [];
  for (const { receiver, watches } of trials.values()) {
    const answer = await attempt(receiver, sampleFor(watches), { signal, clock: SYSTEM_CLOCK });
    signal.throwIfAborted();
    tests.push({
      type: 'test-alert',
      kind: receiver.kind,
      receiver: receiver.name,
      watches: namesOwn ? [] : watches.map(({ name }) => name),
      ...(answer instanceof Refusal ? { ok: false, answer: answer.message } : { ok: true, answer }),
    });
  }
  return tests;
}

function watchesToTry(storage: string, only: string | undefined, namesOwn: boolean): StoredWatch[] {
  const stored = storedWatches(storage);
  if (only === undefined)
    return namesOwn
      ? [stored.find(({ name }) => name === DEFAULT_WATCH) ?? UNSTORED]
      : stored.filter(({ isPaused }) => !isPaused);
  const watch = watchNamed(stored, only);
  if (watch.isPaused) throw pausedWatchError(only);
  return [watch];
}

/** It has every field of a real change, so that it also proves a program that reads them. */
function sampleFor(watches: readonly StoredWatch[]): ChangeMessage {
  const headline = 'A test alert from freshet: this receiver works';
  const spans = [
    { kind: 'kept', text: 'The sample kettle costs ' },
    { kind: 'removed', text: '$40.' },
    { kind: 'added', text: '$32.' },
  ] as const;
  const hunks = [{ section: null, spans, targets: [] }];
  const diff: Diff = { hunks, wordsAdded: 1, wordsRemoved: 1, size: 1, share: 0.2, items: null, facts: [], headline };
  const [url = 'https://example.com/'] = likelyUrls(watches[0]?.seeds.slice(0, 1) ?? []);
  return {
    type: 'change',
    test: true,
    id: randomUUID(),
    url,
    title: 'Test alert',
    kind: 'changed',
    at: isoTime(SYSTEM_CLOCK.now()),
    version: 2,
    headline,
    summary: summaryOf(diff),
    diff,
    watches: watches.map(({ name }) => name),
    group: null,
    movedFrom: null,
    movedTo: null,
  };
}
