import fs from 'node:fs';
import { expect, test } from 'vitest';
import { longshore } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { newPlace } from '../support/places.ts';
import { rowsIn } from './support.ts';

/** The page's blocks of code in this language, each saved as a file. */
function examplesIn(page: string, language: string) {
  const text = fs.readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const blocks = text.matchAll(new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``, 'g'));
  return Array.from(blocks, ([, code], at) => fileOf(code!, `example-${at}.${language}`));
}

test('the examples of conversions run', async () => {
  const place = newPlace();
  const [upload, download] = examplesIn('conversions.md', 'yaml');
  fileOf('id,town\ns1,York\ns2,Hull\n', 'shops.csv');
  const file = fileOf(
    'email,first,last,visits,home,mobile,shop,status\n Ann@X.org,ann,LEE,N/A,,07700,s1,open\nb@y,b,c,1,,,s9,closed\n',
  );
  await longshore('upload', file, '--mapping', upload!, place.flags);
  expect(await place.read('Customer')).toEqual([
    {
      __key__: 'Customer("ann@x.org")',
      name: 'Ann Lee',
      domain: 'x.org',
      visits: 0n,
      phones: ['07700'],
      shop: { key: 'Shop("s1")' },
      place: { town: 'York' },
      origin: 'import',
    },
  ]);
  await longshore('download', scratch('out.csv'), '--kind', 'Customer', '--mapping', download!, place.flags);
  expect(rowsIn(scratch('out.csv'))[1]).toEqual(['ann@x.org', 'S1', '07700', 'Ann Lee of York']);
});

test('the examples of hooks run', async () => {
  const place = newPlace();
  const [record, output] = examplesIn('hooks.md', 'ts');
  const file = fileOf('id,total,status,items\n1,19.99,paid,tea+cup\n2,5,test,tea\n');
  await longshore('upload', file, '--mapping', examplesIn('hooks.md', 'yaml'), '--hooks', record!, place.flags);
  expect(await place.read('Line')).toEqual([
    { __key__: 'Order(1)/Line(1)', item: 'tea' },
    { __key__: 'Order(1)/Line(2)', item: 'cup' },
  ]);
  await longshore('download', scratch('orders.properties'), '--kind', 'Order', '--hooks', output!, place.flags);
  expect(fs.readFileSync(scratch('orders.properties'), 'utf8')).toBe('order.1=1999\n');
});
