import { say } from '../../common/messages/index.ts';
import type { Proposal } from '../../common/proposal.ts';
import { type OpenedFile, profileFile } from '../jobs/upload/opened-file.ts';
import type { KindShape } from '../mapping/kind-shape.ts';
import { propose } from '../mapping/propose.ts';
import { type Options, typesFrom } from './options.ts';
import { explain, showProgress } from './terminal.ts';

export const showReading = (fraction: number): void => showProgress(fraction, say.command.profiling);

export async function proposeFor(
  opened: OpenedFile,
  shape: KindShape | undefined,
  options: Options,
): Promise<Proposal> {
  const wishes = { kind: options.kind, key: options.key, types: typesFrom(options) };
  // A mistyped column is reported before the whole file has been read.
  propose({ ...opened, shape, profile: opened.firstProfile }, wishes);
  const profile = await profileFile(opened, (fraction) => showProgress(fraction, say.command.profiling));
  return propose({ ...opened, shape, profile }, wishes);
}

/** The reasons behind whatever in the proposal might surprise. */
export function remarksOn({ mapping, columns }: Proposal): string[] {
  const stored = new Set(mapping.properties.map(({ from }) => from));
  const remarks = columns
    .filter(({ name }) => stored.has(name))
    .flatMap(({ name, notes }) =>
      notes.map((note) => {
        const explainsString = note.code !== 'longText' && note.code !== 'followsKind';
        return `${name}: ${explainsString ? `${say.command.keptAsString} ` : ''}${explain(note, ' ').replace('COLUMN', () => name)}`;
      }),
    );
  const hasTimes = mapping.properties.some(({ type }) => type === 'timestamp');
  return hasTimes ? [...remarks, say.command.timesIn(mapping.source?.zone ?? 'UTC')] : remarks;
}
