import { groupBy } from '../../model/group-by.js';
import { dial } from '../../network/dial.js';
import { Proxies, type Target } from '../../network/proxies.js';
import { type Check, checkOf, type Finding, fault, inTime, ok, type Patience, skipped, warning } from './check.js';
import { connectionFault } from './connection-fault.js';
import type { CheckedWatch } from './stored.js';

/** No name under .invalid resolves (RFC 6761), so a proxy judges the password and then reaches nobody. */
const NOWHERE = 'freshet-doctor.invalid';
const INSPECT = 'Try it on a real page, with "freshet inspect URL".';

/** A proxy, and where the user named it. */
interface Use {
  readonly source: '--proxy' | 'HTTPS_PROXY' | 'HTTP_PROXY';
  readonly proxies: Proxies;
  readonly watches: readonly string[];
}

/** One check for each proxy that these watches use. With no watches, for the ones that a first crawl would use. */
export function proxyChecks(
  watches: readonly CheckedWatch[],
  given: string | undefined,
  patience: Patience,
): (() => Promise<Check[]>)[] {
  const uses = usesOf(watches, given);
  if (uses.length === 0) return [async () => [checkOf('proxy', skipped('No proxy is in use.'))]];
  return uses.map((use) => async () => [checkOf('proxy', await tryProxy(use, patience), use.watches)]);
}

function usesOf(watches: readonly CheckedWatch[], given: string | undefined): Use[] {
  if (given !== undefined) return [{ source: '--proxy', proxies: new Proxies(given), watches: [] }];
  const byProxy = groupBy(watches, ({ access }) => access.proxy);
  if (watches.length === 0) byProxy.set(undefined, []);
  return [...byProxy].flatMap(([proxy, users]) => {
    const proxies = new Proxies(proxy);
    const sources: Use['source'][] = proxy === undefined ? ['HTTPS_PROXY', 'HTTP_PROXY'] : ['--proxy'];
    return sources
      .filter((source) => proxies.carries(targetOf(source)))
      .map((source) => ({ source, proxies, watches: users.map(({ name }) => name) }));
  });
}

/** The scheme picks the variable. Many proxies open tunnels to port 443 alone. */
function targetOf(source: Use['source']): Target {
  return { protocol: source === 'HTTP_PROXY' ? 'http:' : 'https:', hostname: NOWHERE, port: '443' };
}

async function tryProxy({ source, proxies }: Use, patience: Patience): Promise<Finding> {
  const target = targetOf(source);
  const proxy = urlOf(proxies, target);
  if (!proxy)
    return fault(
      `${source} is no http, https or socks5 URL.`,
      'Write it as in http://user:password@proxy:8080, with any "/", "?" or "#" in the password percent-encoded.',
    );
  const subject = `The proxy ${proxy.protocol}//${proxy.host} (from ${source})`;
  const works = ok(`${subject} answers${proxy.username ? ', and does not refuse the user or password' : ''}.`);
  const isNoProxy = (protocol: string): Finding =>
    fault(`${subject} does not answer as ${protocol} proxy does.`, `Check the scheme, host and port in ${source}.`);
  try {
    await inTime(patience, async (signal) => (await dial({ isGuarded: false, proxies }, target, signal)).destroy());
    return works;
  } catch (error) {
    const { code = '', detail = '' } = error as { code?: string; detail?: string };
    if (code === 'PROXY_PASSWORD')
      return fault(
        `${subject} ${proxy.username ? 'refuses the' : 'asks for a'} user and password.`,
        `Give the right ones in ${source}, as in ${proxy.protocol}//user:password@${proxy.host}.`,
      );
    // A SOCKS proxy says that it cannot reach a host only once it has let the user in.
    if (code === 'PROXY_REFUSED') return /rejected connection/.test(detail) ? works : isNoProxy('a SOCKS5');
    if (code.startsWith('HPE_')) return isNoProxy('an HTTP');
    if (!code.startsWith('PROXY_REFUSED ')) return connectionFault(subject, source, error);
    const status = Number(code.split(' ')[1]);
    // Plain http needs no tunnel.
    if (status === 405 || status === 501) {
      if (source !== 'HTTP_PROXY') return isNoProxy('an HTTP');
    } else if (status >= 500) return works;
    return warning(
      `${subject} answers HTTP ${status} for a made-up host, which does not tell whether it works.`,
      INSPECT,
    );
  }
}

function urlOf(proxies: Proxies, target: Target): URL | undefined {
  try {
    const url = proxies.for(target);
    // With a "/" or "#" in a password, part of it would be taken for the host, and printed.
    return `${url?.pathname}${url?.search}${url?.hash}`.includes('@') ? undefined : url;
  } catch {
    return undefined;
  }
}
