import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureBrowser, ensureBuild } from './ensure.js';
import { ROOT } from './shell.js';

if (process.argv.length === 2) process.argv.push('demo');
const [command = '', ...words] = process.argv.slice(2);
const needsBrowser =
  ['demo', 'crawl', 'refresh', 'watch', 'inspect', 'login', 'worker'].includes(command) &&
  !words.some((word) => /^(--browser|--help$|-h$)/.test(word) || (command !== 'worker' && word.startsWith('--redis')));

ensureBuild();
if (needsBrowser) await ensureBrowser();

// npm runs scripts in the project's folder, while paths on the command line are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(join(ROOT, 'dist/cli/main.js')).href);
