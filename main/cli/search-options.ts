import type { Command } from 'commander';
import { say } from '../../common/messages/index.ts';

export function withSearch(command: Command): Command {
  const words = say.search.help;
  return command
    .optionsGroup(words.heading)
    .option('--words <text>', words.words)
    .option('--near <lat,lon>', words.near)
    .option('--within <distance>', words.within)
    .option('--index <property>', words.index)
    .option('--limit <n>', words.limit);
}
