import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Puts the licence of each package that a bundle holds beside that bundle, as those licences ask.
 * @type {import('vite').Plugin}
 */
export const licences = {
  name: 'licences',
  generateBundle() {
    const folders = [...this.getModuleIds()].flatMap(
      (id) => /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? [],
    );
    const notices = [...new Set(folders)].sort().map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      if (!file) this.error(`${folder} has no licence file`);
      return `${folder.split('/node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`;
    });
    this.emitFile({ type: 'asset', fileName: 'licences.txt', source: notices.join('\n\n') });
  },
};
