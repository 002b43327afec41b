import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import iconv from 'iconv-lite';
import { seeded } from '../support/random.ts';

export const benchFolder = path.join(os.tmpdir(), 'longshore-bench');

const HANZI =
  '北京上海天津重庆河山东西南江苏浙安徽福建湖广川贵州云陕甘肃青宁夏新疆城区县市镇乡村路街道位于中心部地处平原历史悠久人口众多交通便利';

export function generate(
  name: string,
  header: string,
  rows: number,
  line: (row: number, random: () => number) => string,
  encoding = 'utf-8',
) {
  const file = path.join(benchFolder, name);
  if (fs.existsSync(file)) return file;
  fs.mkdirSync(benchFolder, { recursive: true });
  const random = seeded(rows);
  const output = fs.openSync(`${file}.partial`, 'w');
  fs.writeSync(output, iconv.encode(`${header}\n`, encoding, { addBOM: encoding === 'utf-16le' }));
  for (let first = 0; first < rows; first += 1000) {
    const lines = Array.from({ length: Math.min(1000, rows - first) }, (_, row) => `${line(first + row, random)}\n`);
    fs.writeSync(output, iconv.encode(lines.join(''), encoding, { addBOM: false }));
  }
  fs.closeSync(output);
  fs.renameSync(`${file}.partial`, file);
  return file;
}

export const PLACES_HEADER = 'code,name,province,population,area,capital,founded,location,postcode,summary';

export function placeCells(row: number, random: () => number) {
  const below = (limit: number) => Math.floor(random() * limit);
  const text = (length: number) => Array.from({ length }, () => HANZI[below(HANZI.length)]).join('');
  return [
    `P${String(row).padStart(8, '0')}`,
    text(3 + below(4)),
    text(3),
    String(below(5_000_000)),
    (random() * 9000).toFixed(2),
    String(random() < 0.1),
    new Date(below(1_700_000_000) * 1000).toISOString().replace('.000', ''),
    `"${(18 + random() * 35).toFixed(5)}, ${(74 + random() * 60).toFixed(5)}"`,
    String(below(1_000_000)).padStart(6, '0'),
    text(24 + below(20)),
  ];
}

/** Ten columns in GBK, about 170 bytes a row. */
export const places = (rows: number) =>
  generate(`places-${rows}.csv`, PLACES_HEADER, rows, (row, random) => placeCells(row, random).join(), 'gbk');

export const PLACES_MAPPING = `longshore: 1
kind: Place
key: { from: code, type: name }
properties:
  name: { type: string }
  province: { type: string }
  population: { type: integer }
  area: { type: double }
  capital: { type: boolean }
  founded: { type: timestamp }
  location: { type: geo }
  postcode: { type: string }
  summary: { type: string }
`;

export const INTEGER_ROWS = 176_400;

/** Four integers a row, 4 MB. */
export const integers = (rows = INTEGER_ROWS) =>
  generate(`integers-${rows}.csv`, 'id,a,b,c', rows, (row, random) =>
    [row + 1, 1e5, 1e4, 1e4].map((size, at) => (at === 0 ? size : Math.floor(random() * size))).join(),
  );

const WIDE = Array.from({ length: 500 }, (_, column) => `c${column}`);

/** 500 columns, of numbers and of words in turn. */
export const wide = () =>
  generate('500-columns.csv', `id,${WIDE.join()}`, 15_000, (row, random) =>
    [`r${row}`, ...WIDE.map((_, column) => Math.floor(random() * 1e6).toString(column % 2 ? 36 : 10))].join(),
  );
