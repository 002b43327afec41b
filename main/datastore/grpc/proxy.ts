import { getProxyForUrl } from 'proxy-from-env';
import { Failure } from '../../../common/problems.ts';
import { isLoopback, type Target } from '../../../common/target.ts';

const parse = (proxy: string): URL | null => URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);

let systemProxy: string | undefined;

/** Only the app can ask the desktop for its proxy. */
export function setSystemProxy(proxy: string | undefined): void {
  systemProxy = proxy;
}

/** The one chosen by hand; else, except to loopback, the environment's; else, to Google Cloud, the system's. */
export function proxyFor(address: string, chosen: string | undefined, isCloud: boolean): URL | undefined {
  const fromEnvironment = isLoopback(address)
    ? ''
    : getProxyForUrl(`https://${address}`) || (isCloud && systemProxy) || '';
  if (!chosen && !fromEnvironment) return undefined;
  const proxy = parse(chosen || fromEnvironment);
  if (proxy?.protocol !== 'http:') throw new Failure({ code: 'badProxy' });
  // A journal keeps a proxy's address but not its password, which the environment may still have.
  const sameInEnvironment = fromEnvironment && parse(fromEnvironment)?.host === proxy.host;
  return !proxy.username && sameInEnvironment ? parse(fromEnvironment)! : proxy;
}

/** The target as it may be stored or shown. */
export function withoutSecrets(target: Target): Target {
  return target.type !== 'sandbox' && target.proxy ? { ...target, proxy: parse(target.proxy)?.origin } : target;
}
