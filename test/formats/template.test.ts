import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import type { Writing } from '../../common/writing.ts';
import { templateWriter } from '../../main/formats/template/writer.ts';
import { type Row, writeWith } from '../support/documents.ts';

const write = (rows: Row[], writing: Writing) => writeWith(templateWriter, ['name', 'n', 'a|b'], rows, writing);
const ROWS: Row[] = [{ name: { text: "=O'Neil, {n} <b>" }, n: { literal: '1.0' }, 'a|b': 'x' }, { name: null }];

test('each record, the prolog and the epilog end with one line end', async () => {
  const file = await write(ROWS, { template: '{{{name}}} {n}{a|b}', prolog: '{begin}\n', epilog: 'end' });
  expect(file.toString()).toBe("{begin}\n{=O'Neil, {n} <b>} 1.0x\n{} \nend\n");
});

test('line ends can be left out', async () => {
  const file = await write(ROWS, { template: '{n};', prolog: '[', epilog: ']', lineEnds: false });
  expect(file.toString()).toBe('[1.0;;]');
});

test.each([
  ['html', '=O&#39;Neil, {n} &lt;b&gt; 1.0\n \n'],
  ['sql', "'=O''Neil, {n} <b>' 1.0\nNULL NULL\n"],
  ['json', '"=O\'Neil, {n} <b>" 1.0\nnull null\n'],
  ['csv', '"\'=O\'Neil, {n} <b>" 1.0\n \n'],
  ['url', '%3DO%27Neil%2C%20%7Bn%7D%20%3Cb%3E 1.0\n \n'],
])('the filter %s keeps a value as text', async (filter, expected) => {
  expect((await write(ROWS, { template: `{name|${filter}} {n|${filter}}` })).toString()).toBe(expected);
});

test.each<[Writing, string]>([
  [{}, 'templateMissing'],
  [{ template: '{nmae}' }, 'templateColumn'],
  [{ template: '{name|upper}' }, 'templateFilter'],
  [{ template: '{name}', prolog: '名', encoding: 'ascii' }, 'unencodable'],
])('%j is refused', async (writing, code) => {
  await expect(write([], writing)).rejects.toThrow(code);
});

test('no entities give the prolog and the epilog', async () => {
  const file = await writeWith(templateWriter, ['__key__'], [], { template: '{name}', prolog: '[', epilog: ']' });
  expect(file.toString()).toBe('[\n]\n');
});

test('any text is written as it is', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.string({ unit: 'binary' })),
      fc.constantFrom('utf-8', 'utf-16be' as const),
      async (texts, encoding) => {
        const file = await write(
          texts.map((text) => ({ name: { text } })),
          { template: '<{name}>', encoding },
        );
        expect(iconv.decode(file, encoding)).toBe(texts.map((text) => `<${text}>\n`).join(''));
      },
    ),
    { seed: 4, numRuns: 50 },
  );
});
