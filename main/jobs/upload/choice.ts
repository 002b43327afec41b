import type { Problem } from '../../../common/problems.ts';
import type { UploadRequest } from '../../../common/upload.ts';
import { hasHook } from '../../mapping/conversions/attached.ts';
import { kindsOf, type UploadSource } from './spec.ts';

/** A record hook may give keys where the mapping has none, and a choice for existing keys is then meant for those. */
export const hasOwnKeys = (
  { mapping, attached }: UploadSource['conversion'],
  ifExists: UploadRequest['ifExists'],
): boolean => mapping.key !== 'auto' || (ifExists !== undefined && hasHook(attached, 'record'));

/** What the user has yet to choose before anything is written to a kind that is not empty. */
export function choiceNeeded(
  source: Pick<UploadSource, 'layout' | 'conversion'>,
  { ifExists, append }: Pick<UploadRequest, 'ifExists' | 'append'>,
): Problem | undefined {
  const kind = kindsOf(source).join(', ');
  if (!hasOwnKeys(source.conversion, ifExists)) return append ? undefined : { code: 'kindHasEntities', kind };
  return ifExists ? undefined : { code: 'kindHasKeys', kind };
}
