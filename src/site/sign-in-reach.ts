import { cookieSite } from '../model/access.js';
import type { SignIn } from '../model/steps.js';

const siteOfCookies = (url: string): string => cookieSite(URL.parse(url)?.hostname ?? '');

/** A sign-in is for the site of its form. If no seed is there, the form is a single sign-on for the seeds' sites. */
export function coveredBy(signIn: SignIn, seeds: readonly string[]): (url: string) => boolean {
  const [own, sites] = [siteOfCookies(signIn.url), new Set(seeds.map(siteOfCookies))];
  if (sites.has(own)) return (url) => siteOfCookies(url) === own;
  return (url) => sites.size === 0 || siteOfCookies(url) === own || sites.has(siteOfCookies(url));
}
