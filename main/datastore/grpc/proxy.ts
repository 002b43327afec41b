import { getProxyForUrl } from 'proxy-from-env';
import { Failure } from '../../../common/problems.ts';
import { isLoopback, type Target } from '../../../common/target.ts';

const parse = (proxy: string): URL | null => URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);

/** The HTTP proxy for `address`: the one chosen by hand, else the environment's, which never applies to loopback. */
export function proxyFor(address: string, chosen: string | undefined): URL | undefined {
  const fromEnvironment = isLoopback(address) ? '' : getProxyForUrl(`https://${address}`);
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
