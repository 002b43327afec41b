import type { Problem } from '../../../common/problems.ts';
import type { UploadRequest } from '../../../common/upload.ts';
import { kindsOf, type UploadSource } from './spec.ts';

/** What the user has yet to choose before anything is written to a kind that is not empty. */
export function choiceNeeded(
  source: Pick<UploadSource, 'layout' | 'conversion'>,
  { ifExists, append }: Pick<UploadRequest, 'ifExists' | 'append'>,
): Problem | undefined {
  const kind = kindsOf(source).join(', ');
  if (source.conversion.mapping.key === 'auto') return append ? undefined : { code: 'kindHasEntities', kind };
  return ifExists ? undefined : { code: 'kindHasKeys', kind };
}
