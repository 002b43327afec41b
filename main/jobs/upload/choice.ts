import type { Mapping } from '../../../common/mapping.ts';
import type { Problem } from '../../../common/problems.ts';
import type { UploadRequest } from '../../../common/upload.ts';

/** What the user has yet to choose before anything is written to a kind that is not empty. */
export function choiceNeeded(
  { kind, key }: Mapping,
  { ifExists, append }: Pick<UploadRequest, 'ifExists' | 'append'>,
): Problem | undefined {
  if (key === 'auto') return append ? undefined : { code: 'kindHasEntities', kind };
  return ifExists ? undefined : { code: 'kindHasKeys', kind };
}
