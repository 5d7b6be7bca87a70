import { Help } from 'commander';
import { optionOf } from '../../src/cli/definition.js';

/** Each command below a definition, with the words that call it. */
export const commandsOf = ({ commands = [] }, parents = []) =>
  commands.flatMap((one) => {
    const words = [...parents, one.usage.split(' ')[0]];
    return [{ ...one, words }, ...commandsOf(one, words)];
  });

const OPENING = `# Commands and flags

<!-- "npm run docs:flags" writes this page from src/cli/command-list.ts and src/cli/flags.ts. -->

This page lists every command with its flags, as \`--help\` does. [The command line](../cli.md) says how settings are kept
and how values are written. Flags go after the command's name. Those that several commands take are listed once, under
[Shared flags](#shared-flags).`;

/** Markdown would take `*`, `_` and `\\` for its own marks. */
const prose = (text) =>
  text
    .split(/((?<![\w-])--[a-z-]+|"[^"]*[*\\][^"]*"|\w+:\/\/[^\s,]+|\bFRESHET_\w+)/)
    .map((part, index) => (index % 2 ? `\`${part.replace(/^"|"$/g, '')}\`` : part))
    .join('');
const wrapped = (text) => new Help().boxWrap(text, 120);
const nameOf = ([name]) => `\`${name.split(' ')[0]}\``;
const linkTo = ({ heading }) => `[${heading}](#${heading.toLowerCase().replaceAll(' ', '-')})`;
const listed = (flags) => flags.filter(([, description]) => description !== undefined);

function table(flags) {
  const rows = flags.map((flag) => {
    const meaning = prose(new Help().optionDescription(optionOf(flag)));
    return `| ${[`\`${flag[0]}\``, meaning].map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  return rows.length > 0 ? ['| Flag | Meaning |', '| --- | --- |', ...rows].join('\n') : [];
}

function commandSection(
  { words, summary, details = '', example, groups = [], unlisted = [], isDefault },
  usage,
  shared,
) {
  const own = listed(groups.filter((group) => !shared.includes(group)).flatMap(({ flags }) => flags));
  const isShared = (flag) => shared.some(({ flags }) => flags.includes(flag));
  const borrowed = shared.flatMap((group) => {
    const names = own.filter((flag) => group.flags.includes(flag)).map(nameOf);
    return names.length > 0 ? `${names.join(', ')} of ${linkTo(group)}` : [];
  });
  const whole = shared.filter(
    (group) => groups.includes(group) && group.flags.some((flag) => !unlisted.includes(flag)),
  );
  const taken = [whole.map(linkTo).join(', '), ...borrowed].filter(Boolean).join('; ');
  const refused = unlisted.length > 0 ? ` The storage's own are refused: ${unlisted.map(nameOf).join(', ')}.` : '';
  const implied = isDefault ? ` \`freshet ${words[0]}\` alone does the same.` : '';
  return [
    `${'#'.repeat(words.length + 2)} ${words.join(' ')}`,
    wrapped(`\`${usage}\`: ${prose(`${summary}. ${details}`.trim())}${implied}`),
    `\`\`\`sh\n${example}\n\`\`\``,
    table(own.filter((flag) => !isShared(flag))),
    // A link must not be broken in two.
    taken
      ? wrapped(
          `Shared flags: ${taken}.${refused}`.replace(/\[.*?\]/g, (link) => link.replaceAll(' ', '~')),
        ).replaceAll('~', ' ')
      : [],
  ];
}

/** The text of docs/reference/flags.md. `program` is what Commander has made of the definition. */
export function flagsPage(definition, program) {
  const commands = commandsOf(definition);
  const used = commands.flatMap(({ groups = [] }) => groups);
  const shared = [...new Set(used)].filter((group) => used.indexOf(group) !== used.lastIndexOf(group));
  const usageOf = (words) =>
    new Help()
      .commandUsage(words.reduce((parent, word) => parent.commands.find((one) => one.name() === word), program))
      .replace(' [options]', '');
  const sections = commands.map((one, index) => [
    one.heading && commands.findIndex(({ heading }) => heading === one.heading) === index ? `## ${one.heading}` : [],
    commandSection(one, usageOf(one.words), shared),
  ]);
  const groups = shared.map(({ heading, flags }) => [`### ${heading}`, table(listed(flags))]);
  return `${[OPENING, sections, '## Shared flags', groups].flat(Infinity).join('\n\n')}\n`;
}
