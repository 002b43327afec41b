import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { passageOf } from '../../main/mapping/search/passage.ts';
import { hasAllWords, termsOf, termsToSeek, wordsOf } from '../../main/mapping/search/words.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { ALL_STORES, describeOn, newPlace } from '../support/places.ts';
import { csvOf, jobsAt, manyWords, mappingFlag } from './support.ts';

const WORDS = 'words: { type: words, from: [title, text] }';
const PLAIN =
  'key: { from: id, type: id }\nproperties:\n  title: { type: string }\n  text: { type: string, indexed: false }';
const INDEXED = `${PLAIN}\n  ${WORDS}`;
const pages = (...rows: (string | number)[][]) => csvOf('id,title,text', rows);

/** Each row is one word, spelled in several ways. */
const SPELLINGS = [
  ['cafe', 'Café', 'CAFE\u0301', 'ｃａｆｅ'],
  ['cafes', 'CAFÉS'],
  ['strasse', 'Straße', 'STRAẞE', 'stra\u00adsse'],
  ['οδος', 'ΟΔΟΣ', 'οδός'],
  ['istanbul', 'İstanbul', 'ıstanbul'],
  ['find', 'ﬁnd'],
  ['мой', 'МОЙ'],
  ['мои'],
  ['42', '４２'],
  ['हिन्दी'],
  [`${'long'.repeat(400)}a`],
  [`${'long'.repeat(400)}b`],
];
const CHARACTERS = [['北'], ['京'], ['大'], ['学'], ['𠮷'], ['ガ', 'ｶﾞ', 'カ\u3099'], ['カ', 'ｶ'], ['の'], ['ー', 'ｰ']];

const spelled = (table: string[][]) =>
  fc
    .tuple(fc.nat(table.length - 1), fc.nat(11))
    .map(([row, way]) => ({ meant: table[row]![0]!, text: table[row]![way % table[row]!.length]! }));
const run = (maxLength: number) =>
  fc.array(spelled(CHARACTERS), { minLength: 1, maxLength }).map((parts) => ({
    meant: parts.map(({ meant }) => meant).join(''),
    text: parts.map(({ text }) => text).join(''),
    isRun: true,
  }));
const gap = fc.constantFrom(' ', ', ', '。', '\n', '-', '\u3000', '_');
const phrase = (minLength: number, maxLength: number, runLength: number) =>
  fc.array(fc.tuple(fc.oneof(spelled(SPELLINGS), run(runLength)), gap), { minLength, maxLength }).map((parts) => ({
    words: parts.map(([word]) => word as { meant: string; isRun?: boolean }),
    text: parts.map(([word, after]) => word.text + after).join(''),
  }));

describeOn(ALL_STORES, 'a word search', (store) => {
  test('finds what brute force finds, whether or not the words have spilled', async () => {
    const page = fc.record({ start: phrase(0, 6, 12), end: phrase(0, 6, 12) });
    const queries = fc.array(phrase(1, 2, 3), { minLength: 25, maxLength: 25 });
    let found = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(page, { minLength: 30, maxLength: 30 }),
        queries,
        fc.uuid(),
        async (all, asked, namespace) => {
          const jobs = jobsAt(newPlace(store, { namespace }));
          const rows = all.map(({ start, end }, at) => [
            at + 1,
            't',
            `${start.text}${at % 15 === 0 ? manyWords(4100) : ''} ${end.text}`,
          ]);
          expect((await jobs.upload(pages(...rows), INDEXED)).totals).toMatchObject({ written: 30 });
          for (const { words, text } of asked) {
            const expected = all.flatMap(({ start, end }, at) => {
              const has = [...start.words, ...end.words];
              const hasAll = words.every(({ meant, isRun }) =>
                has.some((own) => (isRun ? own.meant.includes(meant) : own.meant === meant)),
              );
              return hasAll ? [at + 1] : [];
            });
            found += expected.length;
            expect(await jobs.idsWith(text)).toEqual(expected);
          }
        },
      ),
      { numRuns: 2, endOnFailure: true },
    );
    expect(found).toBeGreaterThan(100);
  });

  test("a long page's parts follow it through replace, merge, copy, delete and undo", async () => {
    const place = newPlace(store);
    const jobs = jobsAt(place);
    const parts = async (kind = 'Item_words') => (await place.readRaw(kind)).length;
    const first = await jobs.upload(pages([1, 'Long', manyWords(9000)], [2, 'Short', 'w1']), INDEXED);
    expect([first.totals, await parts()]).toMatchObject([{ read: 2, written: 2, pending: 0 }, 3]);
    expect([await jobs.idsWith('long w0 w8999'), await jobs.idsWith('w1')]).toEqual([[1], [1, 2]]);
    expect((await jobs.verify(first)).totals).toMatchObject({ read: 5, rejected: 0 });

    const shorter = await jobs.upload(pages([1, 'Long', manyWords(4500, 'v')]), INDEXED, { ifExists: 'replace' });
    expect([shorter.totals.written, await parts(), await jobs.idsWith('v4499'), await jobs.idsWith('w0')]).toEqual([
      1,
      2,
      [1],
      [],
    ]);
    await jobs.undo(shorter);
    expect([await parts(), await jobs.idsWith('w8999')]).toEqual([3, [1]]);

    await jobs.upload(pages([1, 'Renamed', '']), PLAIN, { ifExists: 'merge' });
    expect([await jobs.idsWith('renamed w8999'), await jobs.idsWith('long')]).toEqual([[1], []]);

    await jobs.copy(undefined, { toKind: 'Twin' });
    expect(await jobsAt(place, 'Twin').idsWith('renamed w8999')).toEqual([1]);
    await jobsAt(place, 'Twin').remove({ noUndo: true });
    expect(await parts('Twin_words')).toBe(0);

    const removal = await jobs.remove();
    expect([removal.totals, await parts()]).toMatchObject([{ read: 2, written: 2 }, 0]);
    await jobs.undo(removal);
    expect(await jobs.idsWith('renamed w8999')).toEqual([1]);
    await jobs.upload(pages([1, 'Brief', 'now']), INDEXED, { ifExists: 'replace', noUndo: true });
    expect(await parts()).toBe(0);
  });
});

test('any text has the terms that a search for any of its words will seek', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 40 }), fc.string({ unit: 'grapheme' }), (a, b) => {
      const terms = termsOf(a + b);
      for (const word of wordsOf(a + b)) expect(terms).toEqual(expect.arrayContaining(termsToSeek(word)));
      expect(hasAllWords(a + b, wordsOf(a + b))).toBe(true);
      expect(
        passageOf(a + b, wordsOf(b))
          .join('')
          .isWellFormed(),
      ).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test('a megabyte of marks, or of one word, is indexed like any other text', () => {
  expect(termsOf(`a${'\u0301\u0316'.repeat(250_000)} ${'b'.repeat(1e6)}`)).toEqual(['a', 'b'.repeat(64)]);
});

test('a passage is where the most words meet, and marks them as they were written', () => {
  const text = `Straße alone. ${'filler '.repeat(60)}The ﬁnal STRAßE of 北京大学, ${'more '.repeat(60)}`;
  const passage = passageOf(text, wordsOf('strasse final 北京'));
  expect(passage.filter((_, at) => at % 2 === 1)).toEqual(['ﬁnal', 'STRAßE', '北京']);
  expect(passage.join('')).toMatch(/^…filler .* more…$/);
});

test('parts go with allocated IDs, the last duplicate, --delete-missing and an entity that is nearly full', async () => {
  const place = newPlace();
  const jobs = jobsAt(place);
  const auto = jobsAt(place, 'Auto');
  await auto.upload(csvOf('title,text', [['a', manyWords(5000)]]), `properties:\n  ${WORDS}`);
  expect(await auto.idsWith('a w4999')).toHaveLength(1);

  const full = `${manyWords(3000)} ${'.'.repeat(1_025_000)}`;
  const job = await jobs.upload(pages([1, 'a', manyWords(9000)], [1, 'b', manyWords(4500)], [2, 'c', full]), INDEXED, {
    duplicates: 'last',
  });
  expect(job.totals).toMatchObject({ read: 3, written: 2, skipped: 1, rejected: 0 });
  expect([(await place.read('Item_words')).length, await jobs.idsWith('w2999')]).toEqual([3, [1, 2]]);
  const fewer = await jobs.upload(pages([2, 'c', full]), INDEXED, { ifExists: 'replace', deleteMissing: 'confirmed' });
  expect([fewer.totals.skipped, fewer.tallies.deleted, (await place.read('Item_words')).length]).toEqual([1, 1, 1]);
});

test('undo leaves a changed page its parts, and a second upload mends parts that are missing', async () => {
  const place = newPlace();
  const jobs = jobsAt(place);
  const file = pages([1, 'a', manyWords(9000)]);
  const first = await jobs.upload(file, INDEXED);
  await jobsAt(place, 'Item_words').remove();
  expect((await jobs.upload(file, INDEXED, { ifExists: 'replace' })).totals.written).toBe(1);
  await jobs.upload(
    csvOf('id,note', [[1, 'x']]),
    'key: { from: id, type: id }\nproperties:\n  note: { type: string }',
    { ifExists: 'merge' },
  );
  expect((await jobs.undo(first)).totals.rejected).toBe(1);
  expect(await jobs.idsWith('w0 w8999')).toEqual([1]);
});

test('a copy in place indexes a kind, follows a renamed source, and can take the index away', async () => {
  const place = newPlace();
  const jobs = jobsAt(place);
  await jobs.upload(pages([1, 'One', manyWords(5000)], [2, 'Two', 'w1']), PLAIN);
  const plain = await place.read();
  await jobs.copy(`properties:\n  ${WORDS}`);
  await jobs.copy('properties:\n  name: { from: title, type: string }');
  expect([await jobs.idsWith('one w1'), await jobs.idsWith('two')]).toEqual([[1], [2]]);
  await jobs.copy('skip: [words]\nproperties:\n  title: { from: name, type: string }');
  expect([await place.read(), await place.read('Item_words')]).toEqual([plain, []]);
});

describeOn(ALL_STORES, 'a job that names the parts as well as their parents', (store) => {
  test('copies, deletes and restores each once', async () => {
    const place = newPlace(store);
    const twin = newPlace(store, { project: place.project, namespace: 'twin' });
    const kinds = ['Item', 'Item_words'];
    await jobsAt(place).upload(pages([1, 'a', manyWords(4100)]), INDEXED);
    const jobs = jobsAt(twin);
    const copy = await jobsAt(place).copy(undefined, { kinds, to: twin.target });
    const removal = await jobs.remove({ kinds });
    expect([await twin.read('Item_words'), await jobs.idsWith('w1')]).toEqual([[], []]);
    const undo = await jobs.undo(removal);
    expect([copy, removal, undo].map(({ state, totals }) => [state, totals.rejected])).toEqual([
      ['done', 0],
      ['done', 0],
      ['done', 0],
    ]);
    expect(await twin.read('Item_words')).toEqual(await place.read('Item_words'));
  });
});

test.for(['csv', 'entities.ndjson'])('a download as %s comes back searchable, even once edited', async (ending) => {
  const [from, to] = [newPlace(), newPlace('sandbox', { namespace: 'to' })];
  await jobsAt(from).upload(pages([1, 'Long', manyWords(5000)], [2, 'Short', 'harbour'], [3, 'Old', 'x']), INDEXED);
  const file = scratch(`Item.${ending}`);
  await longshore('download', file, '--kind', 'Item', from.flags);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('Old', 'New'));
  expect(totalsOf(await longshore('upload', file, to.flags))).toMatchObject({ read: 3, written: 3 });
  expect((await to.read()).slice(0, 2)).toEqual((await from.read()).slice(0, 2));
  expect(await to.read('Item_words')).toEqual(await from.read('Item_words'));
  expect(await jobsAt(to).idsWith('new')).toEqual([3]);
});

test('more fields than a label can name are refused before any row is read', async () => {
  const names = Array.from({ length: 90 }, (_, at) => `answer_to_question_${at}`);
  const upload = jobsAt(newPlace()).upload(
    csvOf(names.join(), [names]),
    `properties: { words: { type: words, from: [${names.join()}] } }`,
  );
  await expect(upload).rejects.toThrow('tooManySources');
});

test('the command shows passages, takes a filter and a limit, and says what is wrong', async () => {
  const place = newPlace();
  const upload = [
    'upload',
    fileOf(pages([1, 'A', '在北京大学读书'], [2, 'B', '北京'], [3, 'C', manyWords(9000)])),
    place.flags,
  ];
  const search = (...flags: string[]) => longshore('search', '--kind', 'Item', place.flags, flags);
  const { json: dryRun } = await longshore(...upload, mappingFlag(INDEXED), '--dry-run');
  expect(dryRun.estimate).toMatchObject({ entities: 3, operations: { write: 6 } });
  await longshore(...upload, mappingFlag(`${INDEXED}\n  titles: { type: words, from: title }`));

  const [several, first, filtered, none, skipped] = await Promise.all([
    search('--words', '北京'),
    search('--words', '北京', '--index', 'words', '--limit', '1'),
    search('--words', '北京', '--index', 'words', '--where', "title = 'B'"),
    search('--words', '?!'),
    longshore(...upload, mappingFlag(`key: { from: id, type: id }\nskip: [text]\nproperties:\n  ${WORDS}`)),
  ]);
  expect(first.json.entities).toMatchObject([{ key: { path: [{ id: '1' }] }, passage: 'A · 在北京大学读书' }]);
  expect(filtered.json.entities).toMatchObject([{ key: { path: [{ id: '2' }] } }]);
  expect([several, none, skipped].map(({ status, json }) => [status, json.error.code])).toEqual([
    [2, 'severalIndexes'],
    [2, 'noWordsGiven'],
    [2, 'sourceSkipped'],
  ]);
});
