import type { Clock } from '../../model/clock.js';
import type { Settings } from '../../model/settings.js';
import { command } from './command.js';
import { discord } from './discord.js';
import { email } from './email.js';
import { ntfy } from './ntfy.js';
import type { Receiver } from './receiver.js';
import { slack } from './slack.js';
import { webhook, webhookSecret } from './webhook.js';

/** The receivers that a watch's settings name. `smtp` is its mail server, and `folder` the storage. */
export function receiversOf(
  settings: Settings,
  smtp: string | undefined,
  folder: string,
  clock: Clock,
  secretOf = webhookSecret,
): Receiver[] {
  return [
    ...settings.webhooks.map((url) => webhook(url, secretOf(folder), clock)),
    ...settings.slack.map((url) => slack(url, clock)),
    ...settings.discord.map((url) => discord(url, clock)),
    ...settings.ntfy.map((url) => ntfy(url, clock)),
    ...settings.emails.map((to) => email(to, settings.emailFrom, smtp)),
    ...(settings.onChange ? [command(settings.onChange)] : []),
  ];
}
