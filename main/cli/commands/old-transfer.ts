// upload_data and download_data: the old meanings, on Longshore's own jobs.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDatabaseUrl } from '../../../common/formats.ts';
import { isUnfinished } from '../../../common/job.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { describeProblem, say } from '../../../common/messages/index.ts';
import { Failure } from '../../../common/problems.ts';
import { kindIdentity } from '../../../common/target.ts';
import type { Direction } from '../../../common/transformers.ts';
import { openInput, readAt, stampOf } from '../../formats/input.ts';
import { keepPassword } from '../../formats/sql/passwords.ts';
import { listJobs } from '../../jobs/history.ts';
import { readConfig } from '../../mapping/bulkloader/config.ts';
import { mappingOf, reportOn, transformerNamed } from '../../mapping/bulkloader/load.ts';
import { describeHooks } from '../../mapping/hooks/session.ts';
import type { Handler } from '../dispatch.ts';
import { exitStatusOfJob } from '../exit-status.ts';
import { type Follow, followJob, reportJob } from '../follow-job.ts';
import { asOwnOptions, kindsIn, type OldOptions } from '../old-options.ts';
import { type Options, targetFrom } from '../options.ts';
import { tell } from '../terminal.ts';
import { resume } from './jobs.ts';
import { runSelection } from './selection.ts';
import { runUpload } from './upload.ts';

const SQLITE_MARK = 'SQLite format 3\0';

async function configured(options: OldOptions, direction: Direction, partition: string | undefined): Promise<Mapping> {
  const { config_file: file, filename, hooks, loader_opts, exporter_opts } = options;
  const config = await readConfig(file!);
  const at = transformerNamed(config, options.kind, direction);
  const state = { filename: keepPassword(filename!), loader_opts, exporter_opts };
  const isAsked = JSON.stringify(config.transformers[at]).includes('bulkload_state');
  const settings = {
    partition,
    authDomain: options.auth_domain,
    state: isAsked ? Object.fromEntries(Object.entries(state).filter(([, text]) => text !== undefined)) : undefined,
  };
  const mapping = mappingOf(
    config,
    at,
    direction,
    hooks === undefined ? [] : (await describeHooks(hooks, undefined)).names,
    settings,
  );
  const [elsewhere] = reportOn(config).flatMap((report, place) => (place === at ? [] : report[direction].problems));
  if (elsewhere) tell(say.bulkloader.told.elsewhere(describeProblem(elsewhere)));
  return mapping;
}

/** The same --db_filename goes on with the job that it was first given to. */
async function remembering(
  { filename, db_filename: progress = 'skip' }: OldOptions,
  own: Options,
  subject: { type: Direction; kind: string | undefined },
  run: Parameters<Handler>[2],
  start: (follow: Follow) => Promise<number>,
): Promise<number> {
  const target = targetFrom(own);
  const place = isDatabaseUrl(filename!) ? keepPassword(filename!) : path.resolve(filename!);
  const same = listJobs().filter(
    (job) =>
      job.type === subject.type &&
      job.file === place &&
      kindIdentity(job.target, job.kind) === kindIdentity(target, subject.kind ?? job.kind),
  );
  if (own.dryRun) return start(followJob);
  if (progress !== 'skip' && existsSync(progress)) {
    const id = readFileSync(progress, 'latin1').trim();
    const job = same.find((each) => each.id === id);
    if (!job) throw new Failure({ code: 'otherProgress', file: progress });
    if (isUnfinished(job.state)) return resume([job.id], own, run);
    tell(say.bulkloader.told.ended(job.id, progress));
    reportJob(job, own);
    return exitStatusOfJob(job);
  }
  // Starting over would store the rows with automatic IDs a second time.
  const begun = subject.type === 'upload' && same.find(({ state }) => isUnfinished(state));
  if (begun) throw new Failure({ code: 'uploadBegun', job: begun.id });
  return start((id, options) => {
    if (progress !== 'skip') writeFileSync(progress, `${id}\n`);
    return followJob(id, options);
  });
}

async function formatOfDump(file: string): Promise<'dump' | 'entities'> {
  await stampOf(file);
  await using input = await openInput(file);
  const opening = (await readAt(input, 0, SQLITE_MARK.length)).toString('latin1');
  if (opening === SQLITE_MARK) return 'dump';
  // Text that is not JSON is a table whose config was forgotten. Anything else may be compressed.
  if (/^(?:\xef\xbb\xbf)?\s*(?!BZh\d|PK[\0-\x08])[\w"'<]/.test(opening))
    throw new Failure({ code: 'configNeeded', file });
  return 'entities';
}

function pastTheHeader(mapping: Mapping): Mapping {
  if (mapping.source?.header === false)
    return { ...mapping, source: { ...mapping.source, header: undefined, dataRow: undefined, headerRow: 1 } };
  tell(say.bulkloader.told.headerHandled);
  return mapping;
}

export const uploadData: Handler = async ([folder], options: OldOptions, run) => {
  const { own, partition } = asOwnOptions(options, folder);
  const file = keepPassword(options.filename!);
  const given = options.config_file === undefined ? undefined : await configured(options, 'upload', partition);
  const mapping = given && (options.has_header || options.csv_has_header) ? pastTheHeader(given) : given;
  const format = mapping ? undefined : await formatOfDump(file);
  if (!mapping && options.kind !== undefined) tell(say.bulkloader.told.everyKind);
  const isAppending = mapping?.key === 'auto' && options.hooks === undefined;
  const replacing: Options = {
    ...own,
    append: true,
    ifExists: isAppending ? undefined : 'replace',
    duplicates: 'last',
    format,
  };
  return remembering(options, own, { type: 'upload', kind: mapping?.kind }, run, (follow) =>
    runUpload(file, mapping, replacing, follow),
  );
};

export const downloadData: Handler = async ([folder], options: OldOptions, run) => {
  const { own, partition } = asOwnOptions(options, folder);
  const file = keepPassword(options.filename!);
  const mapping = options.config_file === undefined ? undefined : await configured(options, 'download', partition);
  const kinds = mapping ? [mapping.kind] : kindsIn(options.kind);
  // The old tool put blobs' files beside its output.
  const hasFiles = mapping?.output?.some(({ encoding }) => encoding === 'file');
  const blobs = hasFiles ? (isDatabaseUrl(file) ? '.' : path.dirname(file)) : undefined;
  const fields = {
    type: 'download',
    file,
    mapping,
    overwrite: own.overwrite,
    format: mapping ? mapping.writing?.format : 'entities',
  };
  return remembering(options, own, { type: 'download', kind: mapping?.kind }, run, (follow) =>
    runSelection(fields, { ...own, kinds, allKinds: !kinds, blobs }, follow),
  );
};
