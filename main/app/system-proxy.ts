import { session } from 'electron';
import type { CallName } from '../../preload/contract.ts';

const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https' };

/** The proxy that the system's settings choose for Datastore. Of several, one that gRPC can use is preferred. */
export async function systemProxy(): Promise<string | undefined> {
  const rules = await session.defaultSession.resolveProxy('https://datastore.googleapis.com');
  const routes = rules.split(';').map((rule) => rule.trim().split(' '));
  const [type, address] = routes.find(([each]) => each === 'PROXY' || each === 'DIRECT') ?? routes[0]!;
  return address && `${SCHEMES[type!] ?? 'socks'}://${address}`;
}

/** Finding the proxy can take seconds, which work on this computer should not wait for. */
export function mayReachCloud(name: CallName, input: unknown): boolean {
  return (
    ['resume', 'retry', 'review', 'estimateReview'].includes(name) || JSON.stringify(input).includes('"type":"cloud"')
  );
}
