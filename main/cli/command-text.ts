import type { Attachments, Shape } from '../../common/conversions.ts';
import { usedBy } from '../../common/joining.ts';
import type { Mapping } from '../../common/mapping.ts';
import type { CopyRequest, DownloadRequest, SelectionJob } from '../../common/selection.ts';
import { hash } from 'node:crypto';
import path from 'node:path';
import { formatNamed } from '../../common/formats.ts';
import { defaultPace, type Pace } from '../../common/pace.ts';
import type { PastJob } from '../../common/past-job.ts';
import type { Target } from '../../common/target.ts';
import type { UploadRequest } from '../../common/upload.ts';
import { writingOf } from '../../common/writing.ts';
import { withoutSecrets } from '../datastore/grpc/proxy.ts';
import { homeFolder } from '../jobs/home.ts';
import { writeWholeFile } from '../jobs/whole-file.ts';
import { formatMapping } from '../mapping/mapping-file.ts';
import { flagOf } from './options.ts';

type Flags = Record<string, string | number | boolean | readonly string[] | undefined>;

/** For a POSIX shell, or for PowerShell on Windows. In single quotes neither expands anything. */
export function quoteArgument(argument: string, platform = process.platform): string {
  if (/^[\w./:=-]+$/.test(argument)) return argument;
  return `'${platform === 'win32' ? argument.replace(/['‘’‚‛]/g, '$&$&') : argument.replaceAll("'", String.raw`'\''`)}'`;
}

export const commandText = (args: readonly string[]): string =>
  ['longshore', ...args].map((argument) => quoteArgument(argument)).join(' ');

function commandLine(words: readonly string[], flags: Flags): string[] {
  const options = Object.entries(flags).flatMap(([name, value]) => {
    if (value === undefined || value === false || value === '') return [];
    if (typeof value === 'object') return value.flatMap((each) => [flagOf(name), each]);
    return value === true ? [flagOf(name)] : [flagOf(name), String(value)];
  });
  return [...words, ...options];
}

function targetFlags(given: Target): Flags {
  const { type, address, ...rest } = { address: undefined, ...withoutSecrets(given) };
  return { sandbox: type === 'sandbox', ...rest, emulator: address };
}

function paceFlags({ mode, ...caps }: Pace, target: Target, compress: boolean | undefined): Flags {
  return {
    pace: mode === defaultPace(target).mode ? undefined : mode,
    ...caps,
    compress,
    noCompress: compress === false,
  };
}

const attachmentFlags = ({ joins, ...rest }: Attachments = {}): Flags => ({ ...rest, join: joins });

const shapeFlags = ({ formats, ...rest }: Shape = {}): Flags => ({
  ...rest,
  outputFormat: formats?.map(({ property, format }) => `${property}=${format}`),
});

/** Saved for the command to use, under a name that depends on nothing else. */
async function savedMapping(mapping: Mapping | undefined): Promise<string | undefined> {
  if (!mapping) return undefined;
  const text = formatMapping(mapping);
  const saved = path.join(homeFolder(), 'mappings', `${hash('sha1', text).slice(0, 10)}.yaml`);
  await writeWholeFile(saved, [Buffer.from(text)]);
  return saved;
}

async function uploadArguments(request: UploadRequest): Promise<string[]> {
  const { file, mapping, target, ifExists, append, duplicates, deleteMissing, noUndo, pace, compress } = request;
  return commandLine(['upload', file], {
    mapping: await savedMapping(mapping),
    ...attachmentFlags(usedBy(mapping, request.attachments)),
    ...targetFlags(target),
    ifExists,
    append,
    duplicates: duplicates === 'reject' ? undefined : duplicates,
    deleteMissing: deleteMissing !== undefined,
    yes: deleteMissing === 'confirmed',
    noUndo,
    ...paceFlags(pace, target, compress),
  });
}

function destinationFlags({ target, to, toKind }: CopyRequest): Flags {
  const changed = (field: 'database' | 'namespace'): string[] => (to[field] === target[field] ? [] : [to[field]]);
  const place = { toKind, toDatabase: changed('database'), toNamespace: changed('namespace') };
  if (to.type === 'sandbox') return { toSandbox: target.type !== 'sandbox', ...place };
  const how =
    to.type === 'emulator'
      ? { toEmulator: to.address }
      : { toCloud: true, toCredentials: to.credentials, toImpersonate: to.impersonate };
  return { toProject: to.project, ...how, ...place };
}

function columnFlags({ columns = [], omit }: DownloadRequest): Flags {
  const escaped = (name: string): string => name.replace(/[\\,=]/g, '\\$&');
  const listed = columns.map(({ property, header }) => [...new Set([property, header])].map(escaped).join('='));
  return {
    columns: listed.join(),
    andOthers: columns.length > 0 && omit !== 'others',
    omit: omit === 'others' ? undefined : omit?.map(escaped).join(),
  };
}

async function selectionArguments(job: SelectionJob): Promise<string[]> {
  const selection = { kind: job.kinds, where: job.where?.trim(), ...targetFlags(job.target) };
  const pace = paceFlags(job.pace, job.type === 'copy' ? job.to : job.target, job.compress);
  if (job.type === 'delete') return commandLine(['delete'], { ...selection, noUndo: job.noUndo, ...pace });
  const mapping = await savedMapping(job.mapping);
  if (job.type === 'copy')
    return commandLine(['copy'], {
      ...selection,
      ...destinationFlags(job),
      mapping,
      ...attachmentFlags(job.attachments),
      ifExists: job.ifExists,
      noUndo: job.noUndo,
      ...pace,
    });
  const { file, overwrite, append } = job;
  const { format, header, lineEnds, template, prolog, epilog, ...writing } = writingOf(job);
  const escaped = (text: string | undefined): string | undefined =>
    text?.replace(/[\n\r\t\\]/g, (character) => JSON.stringify(character).slice(1, -1));
  return commandLine(['download', file], {
    ...selection,
    ...job.search,
    ...columnFlags(job),
    mapping,
    ...shapeFlags(job.shape),
    ...attachmentFlags(job.attachments),
    format: format === formatNamed(file) ? undefined : format,
    ...writing,
    template: escaped(template),
    prolog: escaped(prolog),
    epilog: escaped(epilog),
    noLineEnds: lineEnds === false,
    noHeader: header === false,
    overwrite,
    append,
    ...pace,
  });
}

/** The arguments with which the command does this job. */
export async function argumentsFor(job: PastJob): Promise<string[]> {
  if ('of' in job) return [job.type, job.of];
  return job.type === 'upload' ? uploadArguments(job) : selectionArguments(job);
}

export const commandFor = async (job: PastJob): Promise<string> => commandText(await argumentsFor(job));
