import { siteOf } from '../model/url.js';

const FOLDERS = 3;

/** The groups that a URL belongs to, widest first: its site, its folders, and the pages whose names begin as its own does. */
export function familyOf(url: string): string[] {
  const parsed = URL.parse(url);
  if (!parsed?.host) return [''];
  const route = /^#[/!]/.test(parsed.hash) ? parsed.hash.replace(/^#!?/, '') : '';
  const steps = `${parsed.pathname}/${route}`.split(/[/?]/).filter(Boolean);
  const name = parsed.search ? '' : (steps.pop() ?? '');
  const site = siteOf(url);
  const groups = parsed.host === site ? [site] : [site, `${parsed.host}/`];
  let folder = `${parsed.host}/`;
  for (const step of steps.slice(0, FOLDERS)) {
    folder += `${step}/`;
    groups.push(folder);
  }
  const stem = /^[a-z]+/i.exec(name)?.[0];
  return stem && steps.length <= FOLDERS ? [...groups, `${folder}${stem}*`] : groups;
}
