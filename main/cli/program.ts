import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { EXIT } from './exit-status.ts';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices);

function withReading(command: Command): Command {
  return command
    .option('--kind <name>', "the kind; else that of a __key__ column, else the file's name")
    .option('--key <column>', 'make keys from this column; else IDs are allocated')
    .option(
      '--type <column=type>',
      'insist on a type: string, integer, double, boolean, timestamp, geo, key, blob or json',
      collect,
    )
    .optionsGroup('Reading (all detected unless given):')
    .option('--format <format>', 'csv or tsv; else by the extension')
    .option('--encoding <name>', 'such as utf-8, gbk, big5, shift_jis, euc-kr, utf-16le or windows-1252')
    .option('--delimiter <character>', 'one character, or "tab"')
    .option('--quotes <rule>', 'loose (a quote inside a cell is text), strict or none')
    .option('--line-end <end>', 'let only lf, crlf or cr end a row')
    .option('--header-row <line>', 'the line that has the column names')
    .option('--no-header', 'the first line is data')
    .option('--data-row <line>', 'the line on which the data begins')
    .option('--totals-row <action>', 'skip or keep a last row that is a total')
    .option('--columns <a,b>', 'names for the columns, in order')
    .option('--decimal <mark>', 'point or comma')
    .option('--date-format <format>', 'day-first, month-first, unix-seconds, unix-millis, or a pattern like dd/MM/yy')
    .option('--zone <zone>', 'the zone of times that name none; else UTC');
}

function withTarget(command: Command): Command {
  return command
    .optionsGroup('Target:')
    .addOption(
      new Option('--sandbox', 'the built-in sandbox').conflicts(['project', 'emulator', 'credentials', 'endpoint']),
    )
    .option('--project <id>', 'a project on Google Cloud, or on an emulator')
    .option('--emulator <host:port>', "one of Google's emulators; else DATASTORE_EMULATOR_HOST")
    .option('--database <id>', 'a named database')
    .option('--namespace <name>', 'a namespace')
    .option('--credentials <file>', 'a key file, or "metadata"; else the application-default credentials')
    .addOption(
      new Option('--endpoint <host:port>', 'a regional or private address of the service').conflicts('emulator'),
    )
    .option('--proxy <url>', 'an HTTP proxy; else https_proxy');
}

function withPace(command: Command): Command {
  return command
    .optionsGroup('Pace:')
    .addOption(
      choice('--pace <pace>', "safe follows Google's ramp-up rule, and is the default on Google Cloud", [
        'safe',
        'fast',
      ]),
    )
    .option('--rate <n>', 'at most this many entities a second, or "none"')
    .option('--bandwidth <size>', 'at most this much a second, such as 500KB, or "none"')
    .option('--daily-writes <n>', 'at most this many writes a day, or "none"');
}

function withMaxWait(command: Command): Command {
  return command.option('--max-wait <time>', 'how long to wait for a lost network before pausing', '30m');
}

function asNewJob(command: Command): Command {
  return withMaxWait(withPace(withTarget(command)))
    .option('--compress', 'gzip requests; the default except to this computer')
    .option('--no-compress', 'do not gzip requests')
    .option('--prices <read,write,delete>', 'US dollars for 100,000 of each, for the estimate');
}

/** Only the definitions are here, so that --help loads nothing else. */
export function buildProgram(): Command {
  const program = new Command('longshore')
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.done : EXIT.usage));
  const command = (usage: string, description: string): Command =>
    program
      .command(usage)
      .description(description)
      .option('--json', 'print the result as one JSON object')
      .action(async function (this: Command) {
        await (await import('./dispatch.ts')).dispatch(this.name(), this.args, this.opts());
      });

  withTarget(
    withReading(
      command('inspect <file>', "show a file's encoding, dialect and columns, and the mapping proposed for it")
        .option('--save-mapping <file>', 'save the proposed mapping')
        .option('--overwrite', 'replace the mapping file if it exists'),
    ),
  );
  asNewJob(
    withReading(
      command('upload <file>', 'store each row of a file as an entity')
        .option('--mapping <file>', 'a saved mapping; else one is inferred from the whole file')
        .addOption(
          choice('--if-exists <action>', 'what to do where a key from the file is already stored', [
            'replace',
            'merge',
            'skip',
          ]).conflicts('append'),
        )
        .option('--append', 'add rows with allocated IDs to a kind that is not empty')
        .addOption(
          choice('--duplicates <action>', 'where a key is in the file twice: reject the later row, or keep the last', [
            'reject',
            'last',
          ]).default('reject'),
        )
        .option('--max-rejects <n>', 'check every row first, and write nothing if more than this many are rejected')
        .option('--dry-run', 'convert every row, save the rejects and estimate the job, but write nothing'),
    ),
  );
  withTarget(command('count', 'count the entities of a kind').requiredOption('--kind <name>', 'the kind'));

  command('jobs', 'list jobs, newest first').option(
    '--clear',
    'remove ended jobs and their rejected rows from the history',
  );
  command('pause <job>', 'pause a job, whichever process is running it');
  withMaxWait(
    withPace(
      command('resume [job]', 'go on with a job; else the newest paused one')
        .option('--file <path>', 'where the input file is now, if it has moved')
        .option('--proxy <url>', 'the proxy again, if it needs a password')
        .option('--yes', 'go on although a later job has written to the kind'),
    ),
  );
  withPace(command('pace <job>', 'change the pace of a job, even while it runs'));
  command('cancel <job>', 'end a job for good; what it has written stays');
  withMaxWait(
    command('retry <job>', "send a job's rejected rows again, once they are corrected")
      .option('--file <path>', 'the corrected rows, if they were saved under another name')
      .option('--proxy <url>', 'the proxy again, if it needs a password'),
  );
  return program;
}
