import { number } from '../../format.ts';

type Line = { line: number };
type Text = { value: string };
type Name = { name: string };

export const xmlProblems = {
  unknownDeclaredEncoding: ({ name }: Name) =>
    `The file declares the encoding ${name}, which Longshore does not read. Save it as UTF-8.`,
  xmlBroken: ({ line, position, value }: Line & { position: number } & Text) =>
    `The file stops being well-formed XML on line ${number(line)}, character ${number(position)}, at the end of "${value}". Correct it there.`,
  xmlWrongEndTag: ({ line, value }: Line & Text) =>
    `${value} on line ${number(line)} does not close the element that is open there. An end tag is missing or misspelled.`,
  xmlOutsideRoot: ({ line }: Line) =>
    `An XML file is one element that holds all the rest, but by line ${number(line)} this has something else. Check that it is XML, and not several files joined.`,
  xmlBareAmpersand: ({ line }: Line) =>
    `Line ${number(line)} has an "&" by itself, which XML does not allow. Write &amp;.`,
  xmlEntitiesTooLarge: (_: object) =>
    'The entities that the file declares expand to far more text than the file holds, so it is not read.',
  xmlUnknownEntity: ({ name }: Name) =>
    `The file does not declare ${name} as plain text, and no other file is ever opened for it. Write the text itself.`,
  xmlBadCharacter: ({ name, line }: Name & Line) => `Line ${number(line)} has ${name}, which XML does not allow.`,
  xmlRepeatedAttribute: ({ name }: Name) => `The attribute "${name}" is in one element twice.`,
};

export const xml = {};
