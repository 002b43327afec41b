import { z } from 'zod';
import { say } from './messages/index.ts';

const address = z.string().regex(/^(?:[\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i, { error: () => say.expected.address });
const project = z.string().regex(/^[\w.:-]{1,100}$/, { error: () => say.expected.project });
const place = {
  database: z
    .string()
    .regex(/^(?:[a-z\d][a-z\d-]{0,62}|\(default\))?$/, { error: () => say.expected.database })
    .transform((database) => (database === '(default)' ? '' : database))
    .default(''),
  namespace: z
    .string()
    .regex(/^(?!__.*__$)[\w.-]{0,100}$/, { error: () => say.expected.namespace })
    .default(''),
};
const proxy = z.string().optional();

export const targetSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('sandbox'), ...place }),
  z.object({ type: z.literal('emulator'), project, address, proxy, ...place }),
  z
    .object({
      type: z.literal('cloud'),
      project,
      /** A key file, or "metadata". Left out, the application-default file is used. */
      credentials: z.string().optional(),
      impersonate: z.email().optional(),
      endpoint: address.optional(),
      proxy,
      ...place,
    })
    .refine(({ credentials, impersonate }) => !impersonate || credentials !== 'metadata', { path: ['impersonate'] }),
]);

export type Target = z.infer<typeof targetSchema>;

export type CloudTarget = Extract<Target, { type: 'cloud' }>;

export interface FoundCredentials {
  readonly file: string;
  readonly account: string | undefined;
  readonly project: string | undefined;
}

export interface ConnectionReport {
  readonly canWrite: boolean;
}

export const SANDBOX: Target = { type: 'sandbox', database: '', namespace: '' };

export function partitionOf(target: Target): { project: string; database: string; namespace: string } {
  const { database, namespace } = target;
  return { project: target.type === 'sandbox' ? 'sandbox' : target.project, database, namespace };
}

/** Names a database, however it is reached: jobs with the same one share its daily quota. */
export function databaseIdentity(target: Target): string {
  const { project: id, database } = partitionOf(target);
  const emulatorPort = target.type === 'emulator' ? target.address.split(':').at(-1) : '';
  return JSON.stringify([target.type, emulatorPort, id, database]);
}

export function kindIdentity(target: Target, kind: string): string {
  return JSON.stringify([databaseIdentity(target), target.namespace, kind]);
}

/** A stored target's proxy has no password, so the user may give it again. */
export function withProxy(target: Target, proxy: string | undefined): Target {
  return target.type !== 'sandbox' && proxy ? { ...target, proxy } : target;
}

export function isLoopback(hostAndPort: string): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\]|0\.0\.0\.0):\d+$/i.test(hostAndPort);
}

export function addressOf(target: Exclude<Target, { type: 'sandbox' }>): string {
  return target.type === 'emulator' ? target.address : (target.endpoint ?? 'datastore.googleapis.com:443');
}

/** Whether requests are gzipped. On this computer's own loopback it would only cost time. */
export function compresses(target: Target, chosen: boolean | undefined): boolean {
  return target.type !== 'sandbox' && (chosen ?? !isLoopback(addressOf(target)));
}
