// The commands of App Engine's bulk loader, with its spelling of their flags.
import { type Command, Option } from 'commander';
import { say } from '../../common/messages/index.ts';
import { asNewJob, noUndo, withTarget } from './option-groups.ts';

const OLD_COMMANDS = new Set(['upload_data', 'download_data', 'create_bulkloader_config']);

/** For tuning, logging and signing in, which Longshore does in its own way. Scripts still pass them. */
export const IDLE_FLAGS = [
  '--num_threads <n>',
  '--log_file <file>',
  '--result_db_filename <file>',
  '--debug',
  '-v, --verbose',
  '-q, --quiet',
  '--noisy',
  '-e, --email <address>',
  '--passin',
  '--no_cookies',
  '--insecure',
  '-s, --server <host>',
  '--skip_sdk_update_check',
  '--oauth2',
  '--noauth_local_webserver',
  '--oauth2_credential_file <file>',
  '--oauth2_refresh_token <token>',
  '--oauth2_access_token <token>',
  '--authenticate_service_account',
];

/** appcfg.py took flags before the command too, and any start of a flag's name that no other flag shared. */
export function respelledIfOld(program: Command, args: readonly string[]): string[] {
  const at = args[0]?.startsWith('-') ? args.findIndex((each) => OLD_COMMANDS.has(each)) : 0;
  const name = args[at];
  if (name === undefined || !OLD_COMMANDS.has(name)) return [...args];
  const flags = program.commands.find((each) => each.name() === name)!.options.flatMap(({ long }) => long ?? []);
  const inFull = (start: string): string => {
    const [only, ...others] = flags.filter((flag) => flag.startsWith(start) && flag !== '--app_id');
    return only !== undefined && others.length === 0 ? only : start;
  };
  return [name, ...args.toSpliced(at, 1).map((each) => each.replace(/^--\w+(?==|$)/, inFull))];
}

export function addOldCommands(program: Command, command: (usage: string, description: string) => Command): void {
  const words = say.bulkloader.help;
  const hide = (each: Command, flags: readonly string[]): Command =>
    flags.reduce((all, flag) => all.addOption(new Option(flag).hideHelp()), each);
  const old = (name: string, description: string, file: string, kind: string): Command =>
    hide(command(`${name} [app-folder]`, description), [...IDLE_FLAGS, '--app_id <id>'])
      .requiredOption('--filename <file>', file)
      .option('--kind <name>', kind)
      .option('--url <url>', words.url)
      .option('-A, --application <id>', words.application);
  const moving = (each: Command, options: string): Command =>
    asNewJob(
      each
        .option('--config_file <file>', words.configFile)
        .option('--hooks <file>', say.conversions.help.hooks)
        .option(`${options} <text>`, words.options)
        .option('--rps_limit <n>', words.rate)
        .option('--bandwidth_limit <n>', words.bandwidth)
        .option('--http_limit <n>', words.requests)
        .option('--batch_size <n>', words.batchSize)
        .option('--db_filename <file>', words.progress),
    );

  program.commandsGroup(words.heading);
  moving(
    hide(old('upload_data', words.upload, words.input, words.transformer), [
      '--csv_has_header',
      '--exporter_opts <text>',
    ])
      .option('--has_header', words.hasHeader)
      .option('--auth_domain <domain>', words.authDomain)
      .option('--dry_run', say.help.upload.dryRun)
      .addOption(noUndo()),
    '--loader_opts',
  );
  moving(
    hide(old('download_data', words.download, words.output, words.kinds), [
      '--has_header',
      '--auth_domain <domain>',
      '--loader_opts <text>',
    ])
      .option('--overwrite', say.help.download.overwrite)
      .option('--dry_run', say.help.shared.estimate),
    '--exporter_opts',
  );
  const limits = ['rps_limit', 'bandwidth_limit', 'http_limit', 'batch_size', 'db_filename', 'auth_domain'];
  withTarget(
    hide(
      old('create_bulkloader_config', words.create, words.output, words.configKinds),
      limits.map((name) => `--${name} <value>`),
    )
      .option('--sample <n>', words.sample)
      .option('--overwrite', say.help.download.overwrite),
  );
  command('convert_bulkloader_config', words.convert)
    .requiredOption('--config_file <file>', words.configFile)
    .option('--kind <name>', words.transformer)
    .option('--filename <file>', words.mappingFile)
    .option('--overwrite', say.help.inspect.overwrite);
}
