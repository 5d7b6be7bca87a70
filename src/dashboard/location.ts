import { useState } from 'preact/hooks';
import { type Query, searchOf, useWindowEvent } from './api.js';

/** The screen and its state live in the URL's hash, so that links and the back button work. */
export interface Place {
  readonly screen: string;
  readonly query: Readonly<Record<string, string | undefined>>;
}

function currentPlace(): Place {
  const [, screen = '', search = ''] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { screen, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useWindowEvent('hashchange', () => setPlace(currentPlace()));
  return place;
}

export const hrefOf = (screen: string, query: Query = {}): string => `#/${screen}${searchOf(query)}`;

export const pageHref = (url: string, query: Query = {}): string => hrefOf('page', { url, ...query });

/** Changes part of the current screen's state, without a step in the history. */
export function amend(changes: Query): void {
  const { screen, query } = currentPlace();
  location.replace(hrefOf(screen, { ...query, ...changes }));
}

/** Narrows or reorders a list, which then starts at its first row. */
export const filterBy = (changes: Query): void => amend({ ...changes, offset: undefined });

/** Undefined for any scheme but http and https, such as `javascript:`. */
export const webHref = (url: string): string | undefined => (/^https?:\/\//i.test(url) ? url : undefined);
