import { type Command, Option } from 'commander';
import { say } from '../../common/messages/index.ts';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
export const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices);

export const ifExists = (): Option =>
  choice('--if-exists <action>', say.help.shared.ifExists, ['replace', 'merge', 'skip']);
export const noUndo = (): Option => new Option('--no-undo', say.help.shared.noUndo);

export function withSelection(command: Command): Command {
  const kind = new Option('--kind <name>', say.help.selection.kind).argParser(collect);
  // Its own name, since other commands take one kind.
  kind.attributeName = () => 'kinds';
  return command
    .addOption(kind)
    .addOption(new Option('--all-kinds', say.help.selection.allKinds).conflicts('kinds'))
    .option('--where <filter>', say.help.selection.where);
}

export function withReading(command: Command): Command {
  return command
    .option('--kind <name>', say.help.reading.kind)
    .option('--key <column>', say.help.reading.key)
    .option('--type <column=type>', say.help.reading.type, collect)
    .optionsGroup(say.help.reading.heading)
    .option('--format <format>', say.help.reading.format)
    .option('--member <name>', say.help.reading.member)
    .option('--records <path>', say.help.reading.records)
    .option('--sheet <name>', say.help.reading.sheet)
    .option('--table <name>', say.help.reading.table)
    .addOption(new Option('--query <select>', say.help.reading.query).conflicts('table'))
    .option('--from-kinds <a,b>', say.help.reading.fromKinds)
    .option('--from-namespace <name>', say.help.reading.fromNamespace)
    .option('--encoding <name>', say.help.reading.encoding)
    .option('--delimiter <character>', say.help.reading.delimiter)
    .option('--quotes <rule>', say.help.reading.quotes)
    .option('--line-end <end>', say.help.reading.lineEnd)
    .option('--header-row <line>', say.help.reading.headerRow)
    .option('--no-header', say.help.reading.noHeader)
    .option('--data-row <line>', say.help.reading.dataRow)
    .option('--totals-row <action>', say.help.reading.totalsRow)
    .option('--columns <a,b>', say.help.reading.columns)
    .option('--decimal <mark>', say.help.reading.decimal)
    .option('--date-format <format>', say.help.reading.dateFormat)
    .option('--zone <zone>', say.help.reading.zone);
}

export function withWriting(command: Command): Command {
  return command
    .optionsGroup(say.help.writing.heading)
    .option('--format <format>', say.help.writing.format)
    .option('--encoding <name>', say.help.writing.encoding)
    .option('--delimiter <character>', say.help.writing.delimiter)
    .option('--no-header', say.help.writing.noHeader)
    .option('--formulas <rule>', say.help.writing.formulas)
    .option('--records <path>', say.help.writing.records)
    .option('--xml-style <style>', say.help.writing.xmlStyle)
    .option('--sheet <name>', say.help.writing.sheet)
    .option('--table <name>', say.help.writing.table)
    .option('--template <text>', say.help.writing.template)
    .option('--prolog <text>', say.help.writing.prolog)
    .option('--epilog <text>', say.help.writing.epilog)
    .option('--no-line-ends', say.help.writing.noLineEnds);
}

export function withTarget(command: Command): Command {
  return command
    .optionsGroup(say.help.target.heading)
    .addOption(
      new Option('--sandbox', say.help.target.sandbox).conflicts([
        'project',
        'emulator',
        'credentials',
        'impersonate',
        'endpoint',
      ]),
    )
    .addOption(
      new Option('--connection <name>', say.help.shared.connection).conflicts([
        'sandbox',
        'project',
        'emulator',
        'credentials',
        'impersonate',
        'endpoint',
      ]),
    )
    .option('--project <id>', say.help.target.project)
    .option('--emulator <host:port>', say.help.target.emulator)
    .option('--database <id>', say.help.target.database)
    .option('--namespace <name>', say.help.target.namespace)
    .option('--credentials <file>', say.help.target.credentials)
    .option('--impersonate <account>', say.help.target.impersonate)
    .addOption(new Option('--endpoint <host:port>', say.help.target.endpoint).conflicts('emulator'))
    .option('--proxy <url>', say.help.target.proxy);
}

export function withPace(command: Command): Command {
  return command
    .optionsGroup(say.help.pace.heading)
    .addOption(choice('--pace <pace>', say.help.pace.mode, ['safe', 'fast']))
    .option('--rate <n>', say.help.pace.rate)
    .option('--bandwidth <size>', say.help.pace.bandwidth)
    .option('--daily-writes <n>', say.help.pace.dailyWrites);
}

export function withWorkers(command: Command): Command {
  return command.optionsGroup(say.fleet.help.heading).option('--redis <url>', say.fleet.help.redis);
}

export function withMaxWait(command: Command): Command {
  return command.option('--max-wait <time>', say.help.job.maxWait, '30m');
}

export function asNewJob(command: Command): Command {
  return withMaxWait(withPace(withWorkers(withTarget(command))))
    .option('--compress', say.help.job.compress)
    .option('--no-compress', say.help.job.noCompress)
    .option('--prices <read,write,delete>', say.help.job.prices);
}
