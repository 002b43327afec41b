import type { Problem } from '../../common/problems.ts';
import type { StoreError } from '../datastore/store.ts';

export type Verdict =
  /** Wait and send it again. */
  | { readonly is: 'network' | 'timeout' | 'pushback' | 'contention' }
  /** Send it again once; twice in a row pauses the job. */
  | { readonly is: 'serverFault' }
  /** Something in the request is at fault. */
  | { readonly is: 'refused' }
  /** Only the user can mend this. */
  | { readonly is: 'blocked'; readonly problem: Problem };

type Blockage =
  | 'quotaExhausted'
  | 'notSignedIn'
  | 'permissionDenied'
  | 'apiDisabled'
  | 'wrongMode'
  | 'noDatabase'
  | 'storeRefused'
  | 'untrustedServer';

const blocked = (code: Blockage, detail: string): Verdict => ({ is: 'blocked', problem: { code, detail } });

/** Follows https://cloud.google.com/datastore/docs/concepts/errors. */
export function judge({ status, message }: StoreError): Verdict {
  switch (status) {
    case 'UNAVAILABLE':
    case 'CANCELLED':
      return /certificate|altnames/i.test(message) ? blocked('untrustedServer', message) : { is: 'network' };
    case 'DEADLINE_EXCEEDED':
      return { is: 'timeout' };
    case 'ABORTED':
      return { is: 'contention' };
    case 'RESOURCE_EXHAUSTED':
      if (/larger than max|exceeds maximum size/i.test(message)) return { is: 'refused' };
      return /quota/i.test(message) && !/per (?:minute|second)/i.test(message)
        ? blocked('quotaExhausted', message)
        : { is: 'pushback' };
    case 'INTERNAL':
    case 'UNKNOWN':
    case 'DATA_LOSS':
      return { is: 'serverFault' };
    case 'INVALID_ARGUMENT':
    case 'OUT_OF_RANGE':
      return /transaction.*(?:expired|no longer valid|closed|not found)|invalid transaction/i.test(message)
        ? { is: 'pushback' }
        : { is: 'refused' };
    case 'UNAUTHENTICATED':
      return blocked('notSignedIn', message);
    case 'PERMISSION_DENIED':
      return blocked(/API has not been used|is disabled/.test(message) ? 'apiDisabled' : 'permissionDenied', message);
    case 'NOT_FOUND':
      return blocked(/(?:database|project) .*does not exist/i.test(message) ? 'noDatabase' : 'storeRefused', message);
    case 'FAILED_PRECONDITION':
      return blocked(/native mode/i.test(message) ? 'wrongMode' : 'storeRefused', message);
    case 'ALREADY_EXISTS':
    case 'UNIMPLEMENTED':
      return blocked('storeRefused', message);
  }
}

/** Whether the server may yet apply a commit that ended with this error. */
export function mayStillLand(error: StoreError): boolean {
  return !error.unsent && ['network', 'timeout', 'serverFault'].includes(judge(error).is);
}

const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 15_000;

export function backoffMs(failures: number): number {
  return Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);
}
