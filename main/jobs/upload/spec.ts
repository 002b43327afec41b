import { isWholePath } from '../../../common/mapping.ts';
import type { Layout } from '../../../common/reading.ts';
import type { UploadRequest } from '../../../common/upload.ts';
import type { Fingerprint } from '../../formats/input.ts';
import type { Conversion } from '../../mapping/compile.ts';

/** How an upload reads and converts its file. */
export interface UploadSource {
  readonly file: string;
  readonly size: number;
  readonly layout: Layout;
  readonly conversion: Conversion;
  readonly duplicates: UploadRequest['duplicates'];
  readonly ifExists?: UploadRequest['ifExists'];
}

/** An upload as its journal holds it. */
export interface UploadSpec
  extends
    Pick<UploadRequest, 'ifExists' | 'append' | 'deleteMissing'>,
    Pick<UploadSource, 'layout' | 'conversion' | 'duplicates'> {
  readonly type: 'upload';
  readonly fingerprint: Fingerprint;
  /** The number of records, where the whole file has been seen already. */
  readonly records: number | undefined;
}

/** The kinds that an upload writes to. */
export function kindsOf({ layout, conversion: { mapping } }: Pick<UploadSource, 'layout' | 'conversion'>): string[] {
  return [...new Set([mapping.kind, ...((isWholePath(mapping.key) && mapping.key.keepKinds && layout.kinds) || [])])];
}
