import { bytes, number } from '../../format.ts';
import { names } from '../words.ts';

type Line = { line: number };
type Limit = { limit: number };
type Text = { value: string };
type Name = { name: string };
type Choices = { choices: readonly string[] };

export const jsonProblems = {
  // JSON and XML alike
  recordsDoubt: ({ choices }: Choices) =>
    `The records could be at more than one path in this file: ${names(choices)}. Choose the one to read.`,
  noRecordsAt: ({ path, choices }: { path: string } & Choices) =>
    `The file has nothing at the path "${path}". Choose one that it has, such as ${names(choices)}.`,
  pathNotWritable: ({ path, example }: { path: string; example: string }) =>
    `Records cannot be written at the path "${path}". Give a plain name for every step, as in ${example}.`,
  documentCutOff: ({ line }: Line) =>
    `The file is cut off: it ends on line ${number(line)}, before all that it began is closed. Get a whole copy of it.`,
  documentTooDeep: ({ line, limit }: Line & Limit) =>
    `The file is nested more than ${number(limit)} deep at line ${number(line)}, which is more than Longshore reads.`,
  documentRecordTooLong: ({ line, limit }: Line & Limit) =>
    `The record or value at line ${number(line)} is longer than ${bytes(limit)}. If it holds many records, give the path to those.`,
  tooManyFields: ({ limit }: Limit) =>
    `The records have more than ${number(limit)} different names in them. Check the path to the records.`,

  jsonBroken: ({ line, position, value }: Line & { position: number } & Text) =>
    `The file stops being valid JSON on line ${number(line)}, character ${number(position)}, at ${value ? `"${value}"` : 'the end of the line'}. Correct it there.`,
  jsonBadLine: ({ value }: Text) =>
    value ? `The line stops being valid JSON at "${value}".` : 'The line ends before its JSON does.',
  jsonBadString: ({ value }: Text) =>
    `The string ${value} has a backslash or a control character that JSON does not allow. Write \\\\ for a backslash and \\t for a tab.`,
  jsonRepeatedName: ({ name }: Name) => `The name "${name}" is in one object twice.`,
  jsonNotFinite: ({ value }: Text) =>
    `${value} is inside an object or an array, where it is not JSON. Write null in its place.`,
  jsonUnstorable: ({ line, value }: Line & Text) =>
    `${value} on line ${number(line)} has something that Datastore cannot store, such as an array directly inside an array, a number with too many digits, or an empty or reserved name.`,
  jsonNotAnObject: ({ value }: Text) => `A record must be an object, such as {"name": "Ann"}, but this is ${value}.`,

  templateMissing: (_: object) => 'Text needs a template for each record, such as "{name}: {price}".',
  templateColumn: ({ name, choices }: Name & Choices) =>
    `The template has {${name}}, but the columns are ${names(choices)}. For a brace itself, write {{ or }}.`,
  templateFilter: ({ name, choices }: Name & Choices) =>
    `The template has an unknown filter, "${name}". The filters are ${names(choices)}.`,
};

export const json = {
  readAt: (path: string) => (path === '/' ? 'Read the top level' : `Read ${path}`),
};
