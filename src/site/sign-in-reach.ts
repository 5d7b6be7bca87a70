import { cookieSiteOf } from '../model/access.js';
import type { SignIn } from '../model/steps.js';

/** A sign-in is for the site of its form. If no seed is there, the form is a single sign-on for the seeds' sites. */
export function coveredBy(signIn: SignIn, seeds: readonly string[]): (url: string) => boolean {
  const [own, sites] = [cookieSiteOf(signIn.url), new Set(seeds.map(cookieSiteOf))];
  if (sites.has(own)) return (url) => cookieSiteOf(url) === own;
  return (url) => sites.size === 0 || cookieSiteOf(url) === own || sites.has(cookieSiteOf(url));
}
