import { existsSync } from 'node:fs';
import path from 'node:path';
import { describeProblem, say } from '../../../common/messages/index.ts';
import { Failure } from '../../../common/problems.ts';
import type { TransformerReport } from '../../../common/transformers.ts';
import { createConfig } from '../../jobs/create-config.ts';
import { connect, roughCount } from '../../jobs/reads.ts';
import { writeWholeFile } from '../../jobs/whole-file.ts';
import { readConfig } from '../../mapping/bulkloader/config.ts';
import { reportOn, transformerNamed } from '../../mapping/bulkloader/load.ts';
import { formatMapping } from '../../mapping/mapping-file.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { asOwnOptions, countIn, kindsIn, type OldOptions } from '../old-options.ts';
import { targetFrom } from '../options.ts';
import { selectionFrom } from '../selecting.ts';
import { print, printJson, showProgress, table, tell } from '../terminal.ts';

const WORTH_COUNTING = 1_000_000;

function outputOf({ filename, overwrite }: OldOptions): string {
  const file = path.resolve(filename!);
  if (existsSync(file) && !overwrite) throw new Failure({ code: 'outputExists', file });
  return file;
}

export const create: Handler = async ([folder], options: OldOptions) => {
  const words = say.bulkloader.told;
  const target = targetFrom(asOwnOptions(options, folder).own);
  const file = outputOf(options);
  const sample = countIn(options, 'sample') || undefined;
  const named = kindsIn(options.kind);
  using link = await connect(target);
  const { kinds } = await selectionFrom(link, target, { kinds: named, allKinds: !named });
  const counts = await Array.fromAsync(kinds, (kind) => roughCount(link, { kind }, sample ?? WORTH_COUNTING));
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  if (sample === undefined)
    tell(
      words.reading(
        total,
        counts.some(({ isAtLeast }) => isAtLeast),
        say.jobs.targetName(target),
      ),
    );
  const read = await createConfig(link, {
    file,
    kinds,
    sample,
    onRead: (done) => showProgress(Math.min(1, done / total), words.progress),
  });
  if (options.json) printJson({ file, kinds, read });
  else print(words.created(file, kinds.length, read));
  return EXIT.done;
};

const stateOf = ({ problems, isBarred }: TransformerReport['upload']): 'ready' | 'needsHooks' | 'barred' =>
  problems.length === 0 ? 'ready' : isBarred ? 'barred' : 'needsHooks';

/** With a file to write, it saves one transformer. Without, it says what each still needs. */
export const convert: Handler = async (_, options: OldOptions) => {
  const words = say.bulkloader.told;
  const config = await readConfig(options.config_file!);
  const isOfOne = (options.filename ?? options.kind) !== undefined;
  const all = reportOn(config);
  const reports = isOfOne ? [all[transformerNamed(config, options.kind, 'upload')]!] : all;
  const messagesOf = ({ problems }: TransformerReport['upload']): string[] => problems.map(describeProblem);
  // A connector that only writes is not at fault for that.
  const faultsOf = ({ connector, upload, download }: TransformerReport): string[] =>
    (connector === 'simpletext' ? [download] : [upload, download]).flatMap(messagesOf);
  const faults = new Set(reports.flatMap(faultsOf));
  for (const fault of faults) tell(fault);

  const [{ mapping, upload, download }] = reports as [TransformerReport];
  const file =
    options.filename !== undefined && mapping && !(upload.isBarred && download.isBarred)
      ? outputOf(options)
      : undefined;
  if (file) await writeWholeFile(file, [Buffer.from(formatMapping(mapping!))]);
  if (options.json) {
    const described = (way: TransformerReport['upload']): object => ({
      state: stateOf(way),
      problems: messagesOf(way),
    });
    printJson({
      file,
      transformers: reports.map(({ mapping: __, ...each }) => ({
        ...each,
        upload: described(each.upload),
        download: described(each.download),
      })),
    });
  } else {
    const rows = reports.map((each) => [
      each.name,
      each.connector,
      words.states[stateOf(each.upload)],
      words.states[stateOf(each.download)],
    ]);
    print(table([words.columns, ...rows]));
    if (file) tell(say.command.savedMapping(file));
  }
  return file || faults.size === 0 ? EXIT.done : EXIT.usage;
};
