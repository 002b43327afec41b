// The bulk loader's flags, as Longshore's own.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { say } from '../../common/messages/index.ts';
import { Failure } from '../../common/problems.ts';
import { isLoopback } from '../../common/target.ts';
import { IDLE_FLAGS } from './old-program.ts';
import { type Options, parsed } from './options.ts';
import { tell } from './terminal.ts';

type TextFlag =
  | 'filename'
  | 'config_file'
  | 'url'
  | 'server'
  | 'application'
  | 'app_id'
  | 'auth_domain'
  | 'loader_opts'
  | 'exporter_opts'
  | 'rps_limit'
  | 'bandwidth_limit'
  | 'http_limit'
  | 'batch_size'
  | 'db_filename'
  | 'sample';

export interface OldOptions
  extends
    Options,
    Partial<Record<TextFlag, string>>,
    Partial<Record<'has_header' | 'csv_has_header' | 'dry_run', boolean>> {}

const USUAL_BATCH_SIZE = 10;
const SLOWEST_BANDWIDTH = 1000;

export const countIn = (options: OldOptions, flag: TextFlag): number | undefined =>
  parsed(
    z
      .string()
      .regex(/^\d{1,15}$/, say.bulkloader.expected.count)
      .transform(Number)
      .optional(),
    options[flag],
    flag,
  );

/** `A` or `(A,B)`. */
export const kindsIn = (kind: string | undefined): string[] | undefined =>
  kind === undefined
    ? undefined
    : (/^\((.*)\)$/
        .exec(kind)?.[1]
        ?.split(',')
        .map((each) => each.trim()) ?? [kind]);

const addressIn = (url: string): URL | null => URL.parse(url.includes('://') ? url : `http://${url}`);
const hostOf = (url: string): string => addressIn(url)?.hostname ?? '';

/** App Engine itself serves only on the usual ports. */
const isDevelopmentServer = (url: string): boolean => isLoopback(`${hostOf(url)}:0`) || Boolean(addressIn(url)?.port);

/** A version or a service comes before the project, with `-dot-` or a dot, and a region may follow it. */
const projectAt = (url: string): string | undefined =>
  /([a-z\d-]+)(?:\.[a-z]+\.r)?\.appspot\.com$/.exec(hostOf(url).replaceAll('-dot-', '.'))?.[1];

function applicationIn(folder: string | undefined): string | undefined {
  const file = folder?.endsWith('.yaml') ? folder : folder && path.join(folder, 'app.yaml');
  return file && existsSync(file)
    ? /^application:\s*["']?([\w.:~-]+)/m.exec(readFileSync(file, 'utf8'))?.[1]
    : undefined;
}

/** The project, and the prefix that it had as an application ID. */
function applicationOf(
  options: OldOptions,
  folder: string | undefined,
): { project: string | undefined; partition: string | undefined } {
  const { url, sandbox, connection, emulator = process.env.DATASTORE_EMULATOR_HOST || undefined } = options;
  const application = options.application ?? options.app_id ?? (url && projectAt(url)) ?? applicationIn(folder);
  const [, partition, project] = (application !== undefined && /^([a-z]+~)?(.*)$/s.exec(application)) || [];
  if (sandbox || connection !== undefined) return { project: undefined, partition };
  // A script that wrote to a development server must not start writing to the real project of the same name.
  const server = url ?? options.server;
  const isLocal = server !== undefined && isDevelopmentServer(server);
  if ((isLocal || partition === 'dev~') && emulator === undefined && options.project === undefined)
    throw new Failure({ code: 'developmentServer', named: isLocal ? server : application! });
  if (url !== undefined && (options.project ?? project) === undefined)
    throw new Failure({ code: 'noApplication', url });
  return { project: options.project ?? project, partition };
}

/** A limit of 0 meant none. One that is not given is left to Longshore's own pacing. */
function limitsOf(options: OldOptions): Pick<Options, 'rate' | 'bandwidth'> {
  const byRequests = (countIn(options, 'http_limit') ?? 0) * (countIn(options, 'batch_size') ?? USUAL_BATCH_SIZE);
  const rate = Math.min(countIn(options, 'rps_limit') || Infinity, byRequests || Infinity);
  const bandwidth = countIn(options, 'bandwidth_limit');
  return {
    rate: options.rate ?? (rate === Infinity ? undefined : String(rate)),
    bandwidth: options.bandwidth ?? (bandwidth ? String(Math.max(bandwidth, SLOWEST_BANDWIDTH)) : undefined),
  };
}

/** `kind` is left out, since each command reads it in its own way. */
export function asOwnOptions(
  options: OldOptions,
  folder: string | undefined,
): { own: Options; partition: string | undefined } {
  const { project, partition } = applicationOf(options, folder);
  const idle = IDLE_FLAGS.map((flag) => /--(\w+)/.exec(flag)![1]!).filter((name) => name in options);
  if (options.batch_size !== undefined && options.http_limit === undefined) idle.push('batch_size');
  if (idle.length > 0) tell(say.bulkloader.told.noEffect(idle.map((name) => `--${name}`)));
  const hookOptions = options.hooks === undefined ? undefined : (options.loader_opts ?? options.exporter_opts);
  return {
    own: { ...options, ...limitsOf(options), project, kind: undefined, dryRun: options.dry_run, hookOptions },
    partition,
  };
}
