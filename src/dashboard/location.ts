import { useEffect, useState } from 'preact/hooks';
import { searchOf } from './api.js';

/** The screen and its state stand in the URL's hash, so that each can be linked to and gone back to. */
export interface Place {
  readonly screen: string;
  readonly query: Readonly<Record<string, string | undefined>>;
}

type Query = Parameters<typeof searchOf>[0];

function currentPlace(): Place {
  const [, screen = '', search = ''] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { screen, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const update = (): void => setPlace(currentPlace());
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return place;
}

export const hrefOf = (screen: string, query: Query = {}): string => `#/${screen}${searchOf(query)}`;

export const pageHref = (url: string, query: Query = {}): string => hrefOf('page', { url, ...query });

/** Changes part of the current screen's state, without a step in the history. */
export function amend(changes: Query): void {
  const { screen, query } = currentPlace();
  location.replace(hrefOf(screen, { ...query, ...changes }));
}

/** Undefined for an address that could do more than lead to a web page. */
export const webHref = (url: string): string | undefined => (/^https?:\/\//i.test(url) ? url : undefined);
