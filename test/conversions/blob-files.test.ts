import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { writeBlobFile } from '../../main/mapping/conversions/blob-files.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { newPlace } from '../support/places.ts';
import { NULL, string } from '../support/values.ts';
import { problemOf, rowsIn, under } from './support.ts';

const blob = (text: string, meaning = 0) => makeValue('blob', Buffer.from(text), false, meaning);
const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .toSorted();
const PHOTOS = 'properties: { photo: { type: blob, encoding: file, indexed: false } }';

test('each blob is written once under its SHA-1, and comes back exactly', async () => {
  const [place, other] = [newPlace(), newPlace('sandbox', { namespace: 'back' })];
  const large = 'x'.repeat(50_000);
  const photos = [blob('one'), blob('one'), blob(large, 22), blob(''), NULL, string('no blob')];
  await place.put(photos.map((photo, at) => ({ key: `Item(${at + 1})`, properties: { photo } })));
  const blobs = ['--blobs', scratch('photos')];
  await longshore('download', scratch('out.xlsx'), '--kind', 'Item', blobs, place.flags);
  expect(
    (await longshore('download', scratch('out.entities.ndjson'), '--kind', 'Item', blobs, place.flags)).status,
  ).toBe(2);
  expect(filesUnder(scratch('photos'))).toEqual([hash('sha1', 'one'), hash('sha1', large)].toSorted());
  expect((await longshore('upload', scratch('out.xlsx'), other.flags)).status).toBe(2);
  const { stderr } = await longshore('upload', scratch('out.xlsx'), blobs, other.flags);
  expect(stderr).toContain(`Blobs are files in ${scratch('photos')}`);
  expect(await other.read()).toEqual(await place.read());
});

test('blobs that are named by a property stay apart, and write over nothing', async () => {
  const place = newPlace();
  const named = [
    ['a', '1'],
    ['a', '2'],
    ['../../up', '3'],
    ['mine', '4'],
    ['', '5'],
    ['link', '6'],
  ] as const;
  await place.put(
    named.map(([title, text], at) => ({
      key: `Item(${at + 1})`,
      properties: { photo: blob(text), title: string(title) },
    })),
  );
  const mine = fileOf('mine', 'photos/img/mine.jpg');
  fs.symlinkSync(scratch('target'), scratch('photos/img/link.jpg'));
  await longshore(
    'download',
    scratch('out.csv'),
    '--kind',
    'Item',
    '--blobs',
    scratch('photos'),
    '--blob-name',
    'img/{title}.jpg',
    place.flags,
  );
  const names = rowsIn(scratch('out.csv'))
    .slice(1)
    .map((row) => row[1]!);
  const sha1 = (text: string) => hash('sha1', text);
  expect(names).toEqual(
    ['a', `a-${sha1('2')}`, '_._.._up', `mine-${sha1('4')}`, sha1('5'), `link-${sha1('6')}`].map(
      (name) => `img/${name}.jpg`,
    ),
  );
  expect(names.map((name) => fs.readFileSync(scratch(`photos/${name}`), 'utf8'))).toEqual(
    named.map(([, text]) => text),
  );
  expect([fs.readFileSync(mine, 'utf8'), fs.existsSync(scratch('target'))]).toEqual(['mine', false]);
});

test('no name is written outside the folder, or through a link', async () => {
  const folder = scratch('a/b/blobs');
  const piece = fc.oneof(
    fc.constantFrom('..', '.', '/', '\\', 'C:', 'nul', '\0', ' ', '长'.repeat(120)),
    fc.string({ maxLength: 3 }),
  );
  let run = 0;
  const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
    const own = path.join(folder, String(run++));
    const name = writeBlobFile(own, pieces.join(''), Buffer.from('x'));
    expect(filesUnder(own)).toEqual([path.normalize(name)]);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
  expect(filesUnder(scratch(''))).toHaveLength(run);

  fs.symlinkSync(scratch('a'), path.join(folder, 'out'));
  expect(() => writeBlobFile(folder, 'out/x', Buffer.from('x'))).toThrow('blobOutside');
});

test('an upload reads only files inside the folder', async () => {
  const secret = fileOf('secret', 'secret.txt');
  const inside = fileOf('photo', 'Item.csv.files/img/a.jpg');
  fileOf(Buffer.alloc(1_048_488), 'Item.csv.files/large');
  fileOf('secret', 'Item.csv.files-2/a.jpg');
  fs.symlinkSync(secret, scratch('Item.csv.files/leak'));
  fs.symlinkSync(scratch(''), scratch('Item.csv.files/up'));
  fs.symlinkSync(inside, scratch('Item.csv.files/alias'));
  const photo = { photo: { unindexed: Buffer.from('photo') } };
  const cases = [
    ...['img/a.jpg', String.raw`img\a.jpg`, 'alias'].map((name) => [name, photo] as const),
    ...['../secret.txt', secret, 'leak', 'up/secret.txt', '../Item.csv.files-2/a.jpg'].map(
      (name) => [name, 'blobOutside'] as const,
    ),
    ['img', 'notAFile'],
    ['gone', 'fileMissing'],
    ['large', 'valueTooLong'],
    ['', { photo: { unindexed: null } }],
  ] as const;
  expect(await under(PHOTOS, `n,photo\n${cases.map(([name]) => `1,${name}\n`).join('')}`)).toEqual(
    cases.map(([, expected]) => expected),
  );
});

test('a folder that the user has not named may not be a link', async () => {
  fileOf('secret', 'private/a');
  fs.symlinkSync(scratch('private'), scratch('Item.csv.files'));
  expect(await problemOf(under(PHOTOS, 'n,photo\n1,a\n'))).toMatchObject({ code: 'blobsNeeded' });
});

test('a column of file names needs no mapping', async () => {
  const place = newPlace();
  fileOf('photo', 'photos/a.jpg');
  const file = fileOf('id,photo\n1,a.jpg\n2,b.jpg\n');
  const uploaded = await longshore(
    'upload',
    file,
    '--key',
    'id',
    '--type',
    'photo=blob',
    '--blobs',
    scratch('photos'),
    place.flags,
  );
  expect(totalsOf(uploaded)).toEqual({ read: 2, written: 1, skipped: 0, rejected: 1 });
  expect(await place.read()).toEqual([{ __key__: 'Item(1)', photo: { unindexed: Buffer.from('photo') } }]);
});
