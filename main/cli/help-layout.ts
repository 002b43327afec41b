import type { HelpConfiguration } from 'commander';
import { say } from '../../common/messages/index.ts';
import { widthOf } from './terminal.ts';

/** Chinese has no spaces, so a line may also break beside a character, but not inside a word in Latin letters. */
const BREAK = /(?<=\S)(?=\s)|(?<=[\p{sc=Han}，。、；：）])(?![\s，。、；：）”])|(?<=[^\s（“])(?=[\p{sc=Han}（])/u;

function wrap(text: string, width: number): string {
  const lines: string[] = [];
  for (const piece of text.split(BREAK)) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last + piece) <= width) lines[lines.length - 1] = last + piece;
    else lines.push(piece.trimStart());
  }
  return lines.join('\n');
}

/** Puts commander's own words into the language that is spoken, and measures text in terminal cells. */
export const helpLayout: HelpConfiguration = {
  displayWidth: widthOf,
  boxWrap: wrap,

  styleTitle(title) {
    const { usage, arguments: operands, options, commands } = say.help.headings;
    return { 'Usage:': usage, 'Arguments:': operands, 'Options:': options, 'Commands:': commands }[title] ?? title;
  },

  optionDescription(option) {
    const { notes } = say.help;
    const all = [];
    if (option.argChoices) all.push(notes.choices(option.argChoices.map((each) => JSON.stringify(each))));
    if (option.defaultValue !== undefined) all.push(notes.default(JSON.stringify(option.defaultValue)));
    return all.length > 0 ? notes.after(option.description, all) : option.description;
  },
};
