import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { licences } from './licences.js';
import { giveUp, ROOT, run } from './shell.js';
import { BUILD_STAMP, sourceFingerprint } from './stamps.js';

rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
if (!run(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')])) {
  giveUp('the build failed; if packages are missing, run "npm ci" first.');
}
const { build } = await import('vite');
await build({
  configFile: false,
  root: join(ROOT, 'src/dashboard'),
  base: './',
  logLevel: 'warn',
  plugins: [licences],
  build: { outDir: join(ROOT, 'dist/dashboard'), assetsDir: '', emptyOutDir: false, target: 'esnext' },
});
chmodSync(join(ROOT, 'dist/cli/main.js'), 0o755);
writeFileSync(BUILD_STAMP, sourceFingerprint());
