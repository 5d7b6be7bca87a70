import type { WatchSettings } from '../../server/answers.js';

/** How a setting's value is typed in. `lines` is a list with one entry a line. */
type Control = 'text' | 'number' | 'lines' | 'switch' | 'menu';

/** One input of the watch form. A new setting needs only an entry below. */
export interface Field {
  readonly name: keyof WatchSettings;
  readonly label: string;
  readonly control: Control;
  readonly options?: readonly (readonly [value: string, text: string])[];
  /** What a new watch has. */
  readonly initial?: string;
  readonly placeholder?: string;
  /** A server takes it only if it has a token. */
  readonly needsToken?: boolean;
  /** These two are for a field that stands for more than one setting. */
  read?(settings: WatchSettings): string | null | undefined;
  write?(text: string): WatchSettings;
}

export interface FieldGroup {
  readonly title: string;
  readonly hint?: string;
  readonly fields: readonly Field[];
}

const SCOPE: Field = {
  name: 'scope',
  label: 'What to watch',
  control: 'menu',
  initial: 'host',
  options: [
    ['page', 'This page'],
    ['prefix', 'The pages under this address'],
    ['host', 'This site'],
    ['domain', 'This site and its subdomains'],
  ],
};

const PACE: Field = {
  name: 'every',
  label: 'Pace',
  control: 'menu',
  initial: '1d',
  options: [
    ['10m', 'Every 10 min'],
    ['1h', 'Hourly'],
    ['6h', 'Every 6 hours'],
    ['1d', 'Daily'],
    ['7d', 'Weekly'],
  ],
  read: ({ budget, every }) => budget ?? every,
  write: (text) => (text.includes('/') ? { budget: text } : { every: text }),
};

export const CONDITIONS: { readonly field: Field; readonly hint: string } = {
  field: { name: 'when', label: 'Send a change only when', control: 'lines', placeholder: 'price-below:30' },
  hint: 'One a line; any of them is enough. They are added:WORDS, removed:WORDS, item-added, item-removed, price-below:N, price-above:N, price-change:10%, in-stock and out-of-stock.',
};

/** These are always in view. */
export const MAIN_FIELDS: readonly Field[] = [SCOPE, PACE];

/** Each of these folds away. */
export const FIELD_GROUPS: readonly FieldGroup[] = [
  {
    title: 'Receivers',
    hint: 'They are told of each change. Give one address a line; one that reads “(hidden)” stays as it is.',
    fields: [
      { name: 'slack', label: 'Slack', control: 'lines', placeholder: 'https://hooks.slack.com/services/…' },
      { name: 'discord', label: 'Discord', control: 'lines', placeholder: 'https://discord.com/api/webhooks/…' },
      { name: 'ntfy', label: 'ntfy', control: 'lines', placeholder: 'https://ntfy.sh/…' },
      { name: 'email', label: 'E-mail to', control: 'lines', placeholder: 'me@example.com' },
      { name: 'emailFrom', label: 'E-mail from', control: 'text', placeholder: 'freshet@example.com' },
      { name: 'smtp', label: 'Mail server', control: 'text', placeholder: 'smtps://user:password@mail.example.com' },
      { name: 'digest', label: 'Gather changes for', control: 'text', placeholder: 'Such as 1d' },
      { name: 'webhook', label: 'Webhooks', control: 'lines', placeholder: 'https://example.com/hook' },
      { name: 'onChange', label: 'Command on the server', control: 'text', needsToken: true },
      { name: 'feed', label: 'Atom file on the server', control: 'text', needsToken: true },
      {
        name: 'alertHealth',
        label: 'Also tell them when the site fails, and recovers',
        control: 'switch',
        initial: 'on',
      },
    ],
  },
  { title: 'Conditions', hint: CONDITIONS.hint, fields: [CONDITIONS.field] },
  {
    title: 'Limits',
    fields: [
      { name: 'maxPages', label: 'Most pages', control: 'number', placeholder: 'No limit' },
      { name: 'maxDepth', label: 'Most links from the address', control: 'number', placeholder: 'No limit' },
      { name: 'delay', label: 'Time between requests', control: 'text', placeholder: '250ms' },
      { name: 'include', label: 'Only addresses like', control: 'lines', placeholder: '/docs/*' },
      { name: 'exclude', label: 'No addresses like', control: 'lines', placeholder: '/archive/*' },
    ],
  },
  {
    title: 'Access',
    hint: 'The password and headers go only to the sites of this watch, and are never shown again.',
    fields: [
      { name: 'auth', label: 'Basic authentication', control: 'text', placeholder: 'user:password' },
      { name: 'proxy', label: 'Proxy', control: 'text', placeholder: 'http://proxy:8080' },
      { name: 'header', label: 'Headers', control: 'lines', placeholder: 'Authorization: Bearer …' },
    ],
  },
];

const FIELDS = [...MAIN_FIELDS, ...FIELD_GROUPS.flatMap(({ fields }) => fields)];

/** What is typed in each field. A switch is `on` or empty. */
export type Draft = Readonly<Partial<Record<keyof WatchSettings, string>>>;

export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

function textOf({ name, control, initial = '', read }: Field, settings: WatchSettings): string {
  const value = read ? read(settings) : settings[name];
  if (value === undefined || value === null) return initial;
  return control === 'switch' ? (value ? 'on' : '') : [value].flat().join('\n');
}

function settingOf({ control }: Field, text: string): unknown {
  if (control === 'switch') return text === 'on';
  if (text.trim() === '') return null;
  if (control === 'lines') return linesOf(text);
  // What is no number goes as it was typed, and the server says what is wrong with it.
  return control === 'number' && Number.isFinite(Number(text)) ? Number(text) : text.trim();
}

export const draftOf = (settings: WatchSettings): Draft =>
  Object.fromEntries(FIELDS.map((field) => [field.name, textOf(field, settings)]));

/** Only what differs is sent, so that a save undoes nothing which someone else has changed meanwhile. */
export function changedSettings(draft: Draft, before: WatchSettings): WatchSettings {
  const changes = FIELDS.flatMap((field) => {
    const text = draft[field.name] ?? '';
    if (text === textOf(field, before)) return [];
    return Object.entries(field.write?.(text) ?? { [field.name]: settingOf(field, text) });
  });
  return Object.fromEntries(changes);
}

/** Such as "Page, hourly". */
export function planOf(settings: WatchSettings): string {
  const [scope, pace] = [textOf(SCOPE, settings), textOf(PACE, settings)];
  const paceText = new Map(PACE.options).get(pace) ?? (settings.budget ? pace : `every ${pace}`);
  return `${scope === 'page' ? 'Page' : scope === 'prefix' ? 'Section' : 'Site'}, ${paceText.toLowerCase()}`;
}
