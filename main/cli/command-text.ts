import { hash } from 'node:crypto';
import path from 'node:path';
import { defaultPace, type Pace } from '../../common/pace.ts';
import type { Target } from '../../common/target.ts';
import type { UploadRequest } from '../../common/upload.ts';
import { withoutSecrets } from '../datastore/grpc/proxy.ts';
import { homeFolder } from '../jobs/home.ts';
import { writeWholeFile } from '../jobs/whole-file.ts';
import { formatMapping } from '../mapping/mapping-file.ts';
import { flagOf } from './options.ts';

type Flags = Record<string, string | number | boolean | undefined>;

/** For a POSIX shell, or for PowerShell on Windows. In single quotes neither expands anything. */
export function quoteArgument(argument: string, platform = process.platform): string {
  if (/^[\w./:=-]+$/.test(argument)) return argument;
  return `'${platform === 'win32' ? argument.replace(/['‘’‚‛]/g, '$&$&') : argument.replaceAll("'", String.raw`'\''`)}'`;
}

function commandLine(words: readonly string[], flags: Flags): string {
  const options = Object.entries(flags).flatMap(([name, value]) => {
    if (value === undefined || value === false || value === '') return [];
    return value === true ? [flagOf(name)] : [flagOf(name), String(value)];
  });
  return ['longshore', ...words, ...options].map((argument) => quoteArgument(argument)).join(' ');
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

/** The command that does the same as the window would. Its mapping is saved for it, under a name that never changes. */
export async function uploadCommand({
  file,
  mapping,
  target,
  ifExists,
  append,
  duplicates,
  pace,
  compress,
}: UploadRequest): Promise<string> {
  const text = formatMapping(mapping);
  const saved = path.join(homeFolder(), 'mappings', `${hash('sha1', text).slice(0, 10)}.yaml`);
  await writeWholeFile(saved, [Buffer.from(text)]);
  const choices = { ifExists, append, duplicates: duplicates === 'reject' ? undefined : duplicates };
  return commandLine(['upload', file], {
    mapping: saved,
    ...targetFlags(target),
    ...choices,
    ...paceFlags(pace, target, compress),
  });
}
