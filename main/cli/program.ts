import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { EXIT } from './exit-status.ts';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices);

const ifExists = (): Option =>
  choice('--if-exists <action>', 'what to do where a key is already stored', ['replace', 'merge', 'skip']);
const NO_UNDO = ['--no-undo', 'do not save what is replaced or deleted, which saves the reads'] as const;

function withSelection(command: Command): Command {
  const kind = new Option('--kind <name>', 'the kind; give it again for more').argParser(collect);
  // Its own name, since other commands take one kind.
  kind.attributeName = () => 'kinds';
  return command
    .addOption(kind)
    .addOption(new Option('--all-kinds', 'every kind in the namespace').conflicts('kinds'))
    .option('--where <filter>', `in GQL's WHERE syntax, such as "size > 3 AND city = 'Oslo'"`);
}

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
    .option('--format <format>', 'csv, tsv or entities; else by the extension')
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
      new Option('--sandbox', 'the built-in sandbox').conflicts([
        'project',
        'emulator',
        'credentials',
        'impersonate',
        'endpoint',
      ]),
    )
    .addOption(
      new Option('--connection <name>', 'a saved connection').conflicts([
        'sandbox',
        'project',
        'emulator',
        'credentials',
        'impersonate',
        'endpoint',
      ]),
    )
    .option('--project <id>', 'a project on Google Cloud, or on an emulator')
    .option('--emulator <host:port>', "one of Google's emulators; else DATASTORE_EMULATOR_HOST")
    .option('--database <id>', 'a named database')
    .option('--namespace <name>', 'a namespace')
    .option('--credentials <file>', 'a key file, or "metadata"; else the application-default credentials')
    .option('--impersonate <account>', 'act as this service account')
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

async function run(args: readonly string[]): Promise<number> {
  await buildProgram().parseAsync(args, { from: 'user' });
  return Number(process.exitCode);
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
        await (await import('./dispatch.ts')).dispatch(this.name(), this.args, this.opts(), run);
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
        .option('--mapping <file>', 'a saved mapping; else FILE.mapping.yaml, or one inferred from the whole file')
        .addOption(ifExists().conflicts('append'))
        .option('--append', 'add rows with allocated IDs to a kind that is not empty')
        .addOption(
          choice('--duplicates <action>', 'where a key is in the file twice: reject the later row, or keep the last', [
            'reject',
            'last',
          ]).default('reject'),
        )
        .option('--delete-missing', 'then delete the entities that the file does not have')
        .option('--yes', 'let --delete-missing delete over a fifth of the kind')
        .option(...NO_UNDO)
        .option('--max-rejects <n>', 'check every row first, and write nothing if more than this many are rejected')
        .option('--dry-run', 'convert every row, save the rejects and estimate the job, but write nothing'),
    ),
  );
  const estimating = ['--dry-run', 'estimate the job, and do nothing'] as const;
  asNewJob(
    withSelection(command('download <file>', 'save entities as .csv, .tsv or .entities.ndjson'))
      .option('--columns <a,b=header>', 'only these properties, in this order; __key__ is the key')
      .option('--and-others', 'after those of --columns, every other property')
      .option('--omit <a,b>', 'leave out these properties')
      .addOption(
        new Option('--mapping <file>', 'write the columns that this mapping reads').conflicts(['columns', 'omit']),
      )
      .option('--format <format>', 'csv, tsv or entities; else by the extension')
      .option('--encoding <name>', 'for a table; else UTF-8 with a byte-order mark')
      .option('--delimiter <character>', 'for a table')
      .option('--overwrite', 'replace the file if it exists')
      .option(...estimating),
  );
  withTarget(withSelection(command('count', 'count entities')));
  withTarget(command('kinds', 'list the kinds in a namespace, and the namespaces'));
  withTarget(
    withSelection(command('browse', 'show the first entities'))
      .option('--order <property>', 'sort by this property; put - before it to descend')
      .option('--limit <n>', 'how many to show', '20'),
  );
  asNewJob(
    withSelection(command('delete', 'delete entities, after showing how many and which'))
      .option('--yes', 'do not ask')
      .option(...NO_UNDO)
      .option(...estimating),
  );
  asNewJob(
    withSelection(command('copy', 'copy entities elsewhere, or change them in place through a mapping'))
      .option('--mapping <file>', 'a mapping whose columns are the properties; others are kept')
      .addOption(ifExists())
      .option(...NO_UNDO)
      .option(...estimating)
      .optionsGroup('Destination (else as the source):')
      .option('--to-kind <name>', 'another kind')
      .option('--to-namespace <name>', 'another namespace')
      .option('--to-database <id>', 'another database')
      .option('--to-project <id>', 'another project')
      .addOption(new Option('--to-sandbox', 'the sandbox').conflicts(['toProject', 'toEmulator', 'toCloud']))
      .option('--to-emulator <host:port>', 'an emulator')
      .addOption(new Option('--to-cloud', 'Google Cloud, where the source is an emulator').conflicts('toEmulator'))
      .option('--to-credentials <file>', 'a key file for the destination')
      .option('--to-impersonate <account>', 'a service account to act as at the destination')
      .addOption(
        new Option('--to-connection <name>', 'a saved connection').conflicts([
          'toProject',
          'toEmulator',
          'toCloud',
          'toSandbox',
          'toCredentials',
          'toImpersonate',
        ]),
      ),
  );

  command('jobs', 'list jobs, newest first').option(
    '--clear',
    'remove ended jobs with their rejected rows and undo data from the history',
  );
  command('pause <job>', 'pause a job, whichever process is running it');
  withMaxWait(
    withPace(
      command('resume [job]', 'go on with a job; else the newest paused one')
        .option('--file <path>', 'where the input file is now, if it has moved')
        .option('--proxy <url>', 'the proxy again, if it needs a password')
        .option('--yes', 'go on with what the job paused to ask about'),
    ),
  );
  withPace(command('pace <job>', 'change the pace of a job, even while it runs'));
  command('cancel <job>', 'end a job for good; what it has written stays');
  withMaxWait(
    command('retry <job>', "send a job's rejected rows again, once they are corrected")
      .option('--file <path>', 'the corrected rows, if they were saved under another name')
      .option('--proxy <url>', 'the proxy again, if it needs a password'),
  );
  const reviewing = (each: Command): Command =>
    withMaxWait(
      withPace(each.option('--proxy <url>', 'the proxy again, if it needs a password').option(...estimating)),
    );
  reviewing(
    command('undo <job>', 'take back what a job wrote or deleted, except where it has changed since').option(
      '--yes',
      'do not ask',
    ),
  );
  reviewing(command('verify <job>', 'read back what a job wrote, and list what is missing or differs'));
  command('again <job> [options...]', 'run a past job again, with any options added')
    .option('--print', 'only print its command')
    .allowUnknownOption();

  withTarget(
    command('connections', 'list the saved connections, which the app shares')
      .option('--save <name>', 'save the target under this name')
      .option('--colour <name>', 'blue, teal, green, yellow, orange, red, grape or gray')
      .option('--remove <name>', 'remove a connection'),
  );
  withTarget(command('test-connection', 'check that a target can be read and written, and say what to mend if not'));
  command('emulator', "run Google's emulator, if it is installed, until Ctrl-C");
  command('log', 'print the log for a bug report; it holds no data and no secrets');
  return program;
}
