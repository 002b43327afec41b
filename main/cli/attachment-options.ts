import { type Command, Option } from 'commander';
import { say } from '../../common/messages/index.ts';
import { collect } from './option-groups.ts';

export const hooksAgain = (): Option => new Option('--hooks <file>', say.conversions.help.hooksAgain);

export function withHooks(command: Command): Command {
  const words = say.conversions.help;
  return command
    .optionsGroup(words.heading)
    .option('--hooks <file>', words.hooks)
    .option('--hook-options <text>', words.hookOptions);
}

export function withUploadAttachments(command: Command): Command {
  const words = say.conversions.help;
  return withHooks(command)
    .option('--join <file>', words.join, collect)
    .option('--on <column=column>', words.on, collect)
    .option('--blobs <folder>', words.blobsFrom);
}

export function withShaping(command: Command): Command {
  const words = say.conversions.help;
  return withHooks(command)
    .option('--follow <path>', words.follow, collect)
    .option('--date-format <pattern>', words.dateFormat)
    .option('--zone <zone>', words.zone)
    .option('--number-format <pattern>', words.numberFormat)
    .option('--decimal <mark>', words.decimal)
    .option('--output-format <property=pattern>', words.outputFormat, collect)
    .option('--blobs <folder>', words.blobsTo)
    .option('--blob-name <template>', words.blobName);
}
