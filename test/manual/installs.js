// Installs freshet as a user would, outside the checkout, and follows the tutorial there: from the tarball of
// "npm pack", and from the git URL of the latest commit. It needs the npm registry, so "npm test" leaves it out.
//   node test/manual/installs.js                      with this Node
//   node test/manual/installs.js /opt/node22/bin …    with the Node and npm of each folder
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, run } from '../../scripts/shell.js';

const bins = process.argv.length > 2 ? process.argv.slice(2) : [dirname(process.execPath)];
const scratch = mkdtempSync(join(tmpdir(), 'freshet-installs-'));

function tryInstall(source, folder, env) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  if (!run('npm', ['install', '--engine-strict', source], { cwd: folder, env })) return 'the install FAILED';
  const tutorial = ['vitest', 'run', 'test/manual', '-t', 'docs/tutorial.md'];
  const isRight = run('npx', tutorial, { env: { ...env, MANUAL_MODULES: join(folder, 'node_modules') } });
  return isRight ? 'ok' : 'the tutorial FAILED';
}

try {
  if (spawnSync('npm', ['pack', '--pack-destination', scratch], { cwd: ROOT, stdio: 'ignore' }).status !== 0)
    throw new Error('"npm pack" failed; run it to see why.');
  const sources = { tarball: join(scratch, readdirSync(scratch)[0]), git: `git+${pathToFileURL(resolve(ROOT))}` };
  for (const [index, bin] of bins.entries()) {
    const version = execFileSync(resolve(bin, 'node'), ['--version'], { encoding: 'utf8' }).trim();
    const env = { ...process.env, PATH: resolve(bin) + delimiter + process.env.PATH };
    for (const [name, source] of Object.entries(sources)) {
      const result = tryInstall(source, join(scratch, `${name}-${index}`), env);
      console.log(`Node ${version}, ${name}: ${result}`);
      if (result !== 'ok') process.exitCode = 1;
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
