import { keyOf, type Receiver } from '../../deliver/notify/receiver.js';
import { receiversOf } from '../../deliver/notify/receivers.js';
import { SYSTEM_CLOCK } from '../../model/clock.js';
import { counted } from '../../model/counted.js';
import { groupBy } from '../../model/group-by.js';
import { smtpOf } from '../../model/mail.js';
import { type Check, checkOf, type Finding, fault, type Patience, skipped, warning } from './check.js';
import { probeCommand, probeFeed, probeMailServer, probeUrl } from './receiver-probes.js';
import type { CheckedWatch, Recorded, Stored } from './stored.js';

/** Something to find out for one watch. Those with the same key are done once, so a mail server sees one login. */
interface Task {
  readonly key: string;
  readonly watch: string;
  run(): Promise<Finding[]>;
}

/** Checks that these watches' receivers can be reached, and reports what runs have recorded of them. */
export function receiverChecks(
  watches: readonly CheckedWatch[],
  stored: Stored,
  patience: Patience,
): (() => Promise<Check[]>)[] {
  const tasks = watches.flatMap(({ name: watch, settings, access }): Task[] => {
    const task = (key: string, run: Task['run']): Task => ({ key, watch, run });
    const smtp = smtpOf(access);
    // Nothing is signed, and asking for the storage's key would make one.
    const receivers = receiversOf(settings, smtp, '', SYSTEM_CLOCK, () => '');
    const { feed } = settings;
    return [
      ...receivers.flatMap((receiver) => {
        const { kind, name, address } = receiver;
        const recorded = task(`recorded ${keyOf(receiver)}`, async () => recordedOf(receiver, stored));
        if (kind === 'command')
          return [task(keyOf(receiver), async () => [await probeCommand(name, address, patience)]), recorded];
        if (kind !== 'email') {
          const url = new URL(address);
          return [
            task(`${kind} ${url.origin}`, async () => [await probeUrl(name, `--${kind}`, url, patience)]),
            recorded,
          ];
        }
        const unknown = skipped('The mail server is not known while credentials.json cannot be read.');
        return [
          task(`smtp ${smtp}`, async () => [stored.hasCredentials ? await probeMailServer(smtp, patience) : unknown]),
          recorded,
        ];
      }),
      ...(feed ? [task(`feed ${feed}`, async () => [probeFeed(feed)])] : []),
    ];
  });
  if (tasks.length === 0) return [async () => [checkOf('receiver', skipped('No receiver is in use.'))]];
  return [...groupBy(tasks, ({ key }) => key).values()].map((same) => async () => {
    const names = [...new Set(same.map(({ watch }) => watch))];
    return (await (same[0] as Task).run()).map((finding) => checkOf('receiver', finding, names));
  });
}

function recordedOf(receiver: Receiver, { failing, setAside }: Recorded): Finding[] {
  const key = keyOf(receiver);
  const isOwn = (one: { readonly receiver: string }): boolean => one.receiver === key;
  return [
    ...failing
      .filter(isOwn)
      .map(({ name, reason, failures }) =>
        fault(
          `${name} has failed ${failures === 1 ? 'its latest try' : `${counted(failures, 'try', 'tries')} in a row`}: ${reason}.`,
          'Mend it, and prove it with "freshet test-alert"; the next run then sends what waits, which clears this.',
        ),
      ),
    ...setAside
      .filter(isOwn)
      .map(({ name, reason, count }) =>
        warning(
          `${name} will never accept ${counted(count, 'notification')}: ${reason}.`,
          'Read those changes with "freshet changes"; "freshet status" names the latest.',
        ),
      ),
  ];
}
