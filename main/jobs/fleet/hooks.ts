// A job's attachments never cross Redis: a path would be another computer's, and the hooks' options may be a secret.
import { hash } from 'node:crypto';
import type { Attached } from '../../mapping/conversions/attached.ts';
import type { HooksFile } from '../../mapping/hooks/session.ts';

/** Equal on the starter and on a worker only if they have the same file and the same options. */
export const sealOf = ({ digest, options }: HooksFile, job: string): string =>
  hash('sha256', JSON.stringify([job, digest, options]));

/** An upload's setup has its attachments in its conversion, and a copy's has them itself. */
export function withAttached<Setup extends object>(setup: Setup, attached: Attached | undefined): Setup {
  return 'conversion' in setup
    ? { ...setup, conversion: { ...(setup.conversion as object), attached } }
    : { ...setup, attached };
}
