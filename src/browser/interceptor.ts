import { type Access, basicAuthorization, credentialsFor } from '../model/access.js';
import { isWrite } from '../site/writes.js';
import type { Cdp } from './cdp.js';
import type { PausedRequest } from './document-gate.js';

export interface TabCredentials {
  readonly access: Access;
  /** The gateway's `user:password`. */
  readonly proxyAuth: string | undefined;
}

/** Answers a tab's paused requests: it blocks media and forbidden requests, and adds each site's credentials to the rest. */
export class Interceptor {
  /** Decides on the top frame's document requests and their replies. While it is unset, the frame cannot navigate. */
  checkDocument: ((paused: PausedRequest) => Promise<boolean> | boolean) | undefined;
  #blocksWrites = false;
  #allowedWrites: readonly string[] = [];
  readonly #challenged = new Set<string>();

  constructor(
    private readonly cdp: Cdp,
    frameId: string,
    private readonly credentials: TabCredentials,
    onDocumentError: (error: Error) => void,
  ) {
    cdp.on('Fetch.requestPaused', (paused) => {
      const isTopDocument = paused.resourceType === 'Document' && paused.frameId === frameId;
      this.#answer(paused, isTopDocument).catch((error: Error) => {
        if (isTopDocument && !/invalid interceptionid/i.test(error.message)) onDocumentError(error);
      });
    });
    cdp.on('Fetch.authRequired', ({ requestId, request, authChallenge }) => {
      const auth =
        authChallenge.source === 'Proxy'
          ? credentials.proxyAuth
          : credentialsFor(credentials.access, request.url)?.auth;
      const [, username, password] = /^(.*?):(.*)$/.exec(auth ?? '') ?? [];
      const challenge = `${requestId} ${authChallenge.source}`;
      const response = auth && !this.#challenged.has(challenge) ? 'ProvideCredentials' : 'CancelAuth';
      if (this.#challenged.size > 1000) this.#challenged.clear();
      this.#challenged.add(challenge);
      const authChallengeResponse = { response, username, password } as const;
      cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(() => {});
    });
  }

  /** Playwright's own `route`, `httpCredentials` and proxy passwords would each turn the HTTP cache off. */
  async enable({
    blocksWrites,
    allowedWrites = [],
  }: {
    blocksWrites: boolean;
    allowedWrites?: readonly string[] | undefined;
  }): Promise<void> {
    [this.#blocksWrites, this.#allowedWrites] = [blocksWrites, allowedWrites];
    const seesAll = blocksWrites || Object.keys(this.credentials.access.sites).length > 0;
    await this.cdp.send('Fetch.enable', {
      handleAuthRequests: true,
      patterns: [
        { resourceType: 'Document', requestStage: 'Response' },
        ...(seesAll ? [{}] : [{ resourceType: 'Document' as const }, { resourceType: 'Media' as const }]),
      ],
    });
  }

  async #answer(paused: PausedRequest, isTopDocument: boolean): Promise<void> {
    const { requestId, request, resourceType } = paused;
    const isReply = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
    const isRefused = (): boolean =>
      isWrite(request) && !this.#allowedWrites.includes(`${request.url} ${request.postData ?? ''}`);
    const isBlocked = resourceType === 'Media' || (this.#blocksWrites && !isReply && isRefused());
    if (isBlocked || (isTopDocument && !(await this.checkDocument?.(paused))))
      await this.cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    else
      await this.cdp.send('Fetch.continueRequest', {
        requestId,
        headers: isReply ? undefined : this.#headersOf(request),
      });
  }

  /** Chromium drops these headers at a redirect. The redirect's target is paused too, and gets its own. */
  #headersOf({ url, headers }: PausedRequest['request']): { name: string; value: string }[] | undefined {
    const site = url.startsWith('http') ? credentialsFor(this.credentials.access, url) : undefined;
    if (!site) return undefined;
    const own = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
    const basic = site.auth && { authorization: basicAuthorization(site.auth) };
    const cookie = [own.cookie, site.headers?.cookie].filter(Boolean).join('; ');
    return Object.entries({ ...basic, ...own, ...site.headers, ...(cookie && { cookie }) }).map(([name, value]) => ({
      name,
      value,
    }));
  }
}
