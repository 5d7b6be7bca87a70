import { type Access, basicAuthorization, credentialsFor } from '../model/access.js';
import { isWrite } from '../site/writes.js';
import type { Cdp } from './cdp.js';
import type { PausedRequest } from './document-gate.js';

export interface Passes {
  readonly access: Access;
  /** The gateway's `user:password`. */
  readonly proxyAuth: string | undefined;
}

/** Answers a tab's paused requests: it stops what may not go out, and gives the rest their own site's credentials. */
export class Interceptor {
  /** Judges the top frame's documents, and their replies. */
  admitsDocument: (paused: PausedRequest) => Promise<boolean> | boolean = () => false;
  onError: (error: Error) => void = () => {};
  #holdsWrites = false;
  readonly #challenged = new Set<string>();

  constructor(
    private readonly cdp: Cdp,
    frameId: string,
    private readonly passes: Passes,
  ) {
    cdp.on('Fetch.requestPaused', (paused) => {
      const isTopDocument = paused.resourceType === 'Document' && paused.frameId === frameId;
      this.#answer(paused, isTopDocument).catch((error: Error) => {
        if (isTopDocument && !/invalid interceptionid/i.test(error.message)) this.onError(error);
      });
    });
    cdp.on('Fetch.authRequired', ({ requestId, request, authChallenge }) => {
      const auth =
        authChallenge.source === 'Proxy' ? passes.proxyAuth : credentialsFor(passes.access, request.url)?.auth;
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
  async enable(holdsWrites: boolean): Promise<void> {
    this.#holdsWrites = holdsWrites;
    const seesAll = holdsWrites || Object.keys(this.passes.access.sites).length > 0;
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
    const isHeld = resourceType === 'Media' || (this.#holdsWrites && !isReply && isWrite(request));
    if (isHeld || (isTopDocument && !(await this.admitsDocument(paused))))
      await this.cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    else
      await this.cdp.send('Fetch.continueRequest', {
        requestId,
        headers: isReply ? undefined : this.#headersOf(request),
      });
  }

  /** Chromium does not carry these over a redirect, whose target is paused in its turn. */
  #headersOf({ url, headers }: PausedRequest['request']): { name: string; value: string }[] | undefined {
    const credentials = url.startsWith('http') ? credentialsFor(this.passes.access, url) : undefined;
    if (!credentials) return undefined;
    const own = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
    const basic = credentials.auth && { authorization: basicAuthorization(credentials.auth) };
    const cookie = [own.cookie, credentials.headers?.cookie].filter(Boolean).join('; ');
    return Object.entries({ ...basic, ...own, ...credentials.headers, ...(cookie && { cookie }) }).map(
      ([name, value]) => ({ name, value }),
    );
  }
}
