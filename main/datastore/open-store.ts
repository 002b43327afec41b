import path from 'node:path';
import { addressOf, compresses, partitionOf, type Target } from '../../common/target.ts';
import { proxyFor } from './grpc/proxy.ts';
import type { Store } from './store.ts';

/** Each store is imported only when chosen, since gRPC and Google's auth library are slow to load. */
export async function openStore(target: Target, home: string, compress?: boolean): Promise<Store> {
  const partition = partitionOf(target);
  if (target.type === 'sandbox') {
    const { SandboxStore } = await import('./sandbox-store.ts');
    return new SandboxStore(path.join(home, 'sandbox.db'), partition);
  }
  const address = addressOf(target);
  const proxy = proxyFor(address, target.proxy, target.type === 'cloud');
  const authorise =
    target.type === 'cloud' ? await (await import('./grpc/credentials.ts')).loadCredentials(target, proxy) : undefined;
  const { GrpcStore } = await import('./grpc/grpc-store.ts');
  return new GrpcStore(partition, { address, proxy, authorise, compress: compresses(target, compress) });
}
