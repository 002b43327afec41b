import type { Mapping } from '../../common/mapping.ts';
import { call } from '../engine.ts';

export async function saveMapping(mapping: Mapping): Promise<void> {
  const file = await call('chooseSavePath', { suggested: `${mapping.kind.replace(/[^\p{L}\p{N}._-]/gu, '_')}.yaml` });
  if (file) await call('saveMapping', { file, mapping });
}
