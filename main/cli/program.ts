import { Command, Option } from 'commander';
import { say } from '../../common/messages/index.ts';
import manifest from '../../package.json' with { type: 'json' };
import { hooksAgain, withHooks, withShaping, withUploadAttachments } from './attachment-options.ts';
import { EXIT } from './exit-status.ts';
import { helpLayout } from './help-layout.ts';
import { addOldCommands } from './old-program.ts';
import {
  asNewJob,
  choice,
  ifExists,
  noUndo,
  withMaxWait,
  withPace,
  withReading,
  withSelection,
  withTarget,
  withWriting,
} from './option-groups.ts';
import { withSearch } from './search-options.ts';

async function run(args: readonly string[]): Promise<number> {
  await buildProgram().parseAsync(args, { from: 'user' });
  return Number(process.exitCode);
}

/** Only the definitions are here, so that --help loads nothing else. */
export function buildProgram(): Command {
  const program = new Command('longshore')
    .description(say.help.program.description)
    .version(manifest.version, '-V, --version', say.help.program.version)
    .helpOption('-h, --help', say.help.program.help)
    .helpCommand('help [command]', say.help.program.help)
    .configureHelp(helpLayout)
    .showHelpAfterError(say.help.program.afterError)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.done : EXIT.usage));
  const command = (usage: string, description: string): Command =>
    program
      .command(usage)
      .description(description)
      .option('--json', say.help.shared.json)
      .action(async function (this: Command) {
        await (await import('./dispatch.ts')).dispatch(this.name(), this.args, this.opts(), run);
      });

  withTarget(
    withReading(
      command('inspect <file>', say.help.commands.inspect)
        .option('--save-mapping <file>', say.help.inspect.saveMapping)
        .option('--overwrite', say.help.inspect.overwrite),
    ),
  );
  asNewJob(
    withUploadAttachments(
      withReading(
        command('upload <file>', say.help.commands.upload)
          .option('--mapping <file>', say.help.upload.mapping)
          .addOption(ifExists().conflicts('append'))
          .option('--append', say.help.upload.append)
          .addOption(choice('--duplicates <action>', say.help.upload.duplicates, ['reject', 'last']).default('reject'))
          .option('--delete-missing', say.help.upload.deleteMissing)
          .option('--yes', say.help.upload.yes)
          .addOption(noUndo())
          .option('--max-rejects <n>', say.help.upload.maxRejects)
          .option('--dry-run', say.help.upload.dryRun),
      ),
    ),
  );
  const estimating = ['--dry-run', say.help.shared.estimate] as const;
  asNewJob(
    withShaping(
      withWriting(
        withSearch(
          withSelection(command('download <file>', say.help.commands.download))
            .option('--columns <a,b=header>', say.help.download.columns)
            .option('--and-others', say.help.download.andOthers)
            .option('--omit <a,b>', say.help.download.omit)
            .addOption(new Option('--mapping <file>', say.help.download.mapping).conflicts(['columns', 'omit']))
            .option('--overwrite', say.help.download.overwrite)
            .addOption(new Option('--append', say.sql.append).conflicts('overwrite'))
            .option(...estimating),
        ),
      ),
    ),
  );
  withTarget(withSelection(command('count', say.help.commands.count)));
  withTarget(command('kinds', say.help.commands.kinds));
  withTarget(
    withSelection(command('browse', say.help.commands.browse))
      .option('--order <property>', say.help.browse.order)
      .option('--limit <n>', say.help.browse.limit, '20'),
  );
  const { help: searching } = say.search;
  withTarget(
    withSearch(
      command('search', searching.search)
        .option('--kind <name>', searching.kind)
        .option('--where <filter>', say.help.selection.where),
    ),
  );
  withTarget(
    command('counter', searching.counter)
      .option('--kind <name>', searching.counterKind)
      .option('--group <value>', searching.group),
  );
  asNewJob(
    withSelection(command('delete', say.help.commands.delete))
      .option('--yes', say.help.shared.yes)
      .addOption(noUndo())
      .option(...estimating),
  );
  asNewJob(
    withHooks(
      withSelection(command('copy', say.help.commands.copy))
        .option('--mapping <file>', say.help.copy.mapping)
        .addOption(ifExists())
        .addOption(noUndo())
        .option(...estimating)
        .optionsGroup(say.help.destination.heading)
        .option('--to-kind <name>', say.help.destination.kind)
        .option('--to-namespace <name>', say.help.destination.namespace)
        .option('--to-database <id>', say.help.destination.database)
        .option('--to-project <id>', say.help.destination.project)
        .addOption(
          new Option('--to-sandbox', say.help.destination.sandbox).conflicts(['toProject', 'toEmulator', 'toCloud']),
        )
        .option('--to-emulator <host:port>', say.help.destination.emulator)
        .addOption(new Option('--to-cloud', say.help.destination.cloud).conflicts('toEmulator'))
        .option('--to-credentials <file>', say.help.destination.credentials)
        .option('--to-impersonate <account>', say.help.destination.impersonate)
        .addOption(
          new Option('--to-connection <name>', say.help.shared.connection).conflicts([
            'toProject',
            'toEmulator',
            'toCloud',
            'toSandbox',
            'toCredentials',
            'toImpersonate',
          ]),
        ),
    ),
  );

  command('jobs', say.help.commands.jobs).option('--clear', say.help.jobs.clear);
  command('pause <job>', say.help.commands.pause);
  withMaxWait(
    withPace(
      command('resume [job]', say.help.commands.resume)
        .option('--redis <url>', say.fleet.help.redis)
        .option('--file <path>', say.help.resume.file)
        .addOption(hooksAgain())
        .option('--proxy <url>', say.help.shared.proxyAgain)
        .option('--yes', say.help.resume.yes),
    ),
  );
  withPace(command('pace <job>', say.help.commands.pace));
  command('cancel <job>', say.help.commands.cancel);
  withMaxWait(
    command('retry <job>', say.help.commands.retry)
      .option('--redis <url>', say.fleet.help.redis)
      .option('--file <path>', say.help.retry.file)
      .addOption(hooksAgain())
      .option('--proxy <url>', say.help.shared.proxyAgain),
  );
  const reviewing = (each: Command): Command =>
    withMaxWait(withPace(each.option('--proxy <url>', say.help.shared.proxyAgain).option(...estimating)));
  reviewing(command('undo <job>', say.help.commands.undo).option('--yes', say.help.shared.yes));
  reviewing(command('verify <job>', say.help.commands.verify));
  command('again <job> [options...]', say.help.commands.again)
    .option('--print', say.help.again.print)
    .allowUnknownOption();

  withTarget(
    command('connections', say.help.commands.connections)
      .option('--save <name>', say.help.connections.save)
      .option('--colour <name>', say.help.connections.colour)
      .option('--remove <name>', say.help.connections.remove),
  );
  withTarget(command('test-connection', say.help.commands.testConnection));
  withTarget(
    withHooks(
      command('worker', say.fleet.help.command)
        .requiredOption('--redis <url>', say.fleet.help.workerRedis)
        .option('--name <name>', say.fleet.help.name),
    ),
  );
  command('emulator', say.help.commands.emulator);
  command('log', say.help.commands.log);
  addOldCommands(program, command);
  return program;
}
