import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './shell.js';

/** @type {string} */
export const BUILD_STAMP = join(ROOT, 'dist/.source-hash');

/** @returns {string} */
export function sourceFingerprint() {
  const hash = createHash('sha256');
  // The dashboard's bundle holds packages.
  for (const file of ['tsconfig.json', 'package-lock.json', 'scripts/build.js'])
    hash.update(readFileSync(join(ROOT, file)));
  for (const file of readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' }).sort()) {
    if (/\.(tsx?|css|html|svg)$/.test(file)) hash.update(file).update(readFileSync(join(ROOT, 'src', file)));
  }
  return hash.digest('hex');
}

/** @returns {boolean} whether dist/ was built from the source as it is now */
export function isBuilt() {
  return existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === sourceFingerprint();
}

/** @returns {boolean} whether npm's own record of node_modules has every package that the lockfile requires */
export function isInstalled() {
  const record = join(ROOT, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  /** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
  const packagesIn = (path) => JSON.parse(readFileSync(path, 'utf8')).packages;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}
