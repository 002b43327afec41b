import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { fileOf, lines } from '../support/files.ts';
import { detect, readAll } from '../support/reading.ts';

const WORDS = {
  gb18030: ['北京市', '上海市浦东新区', '广州', '深圳南山', '杭州西湖', '成都'],
  big5: ['臺北市', '高雄市苓雅區', '新竹', '臺中公園', '花蓮縣', '嘉義'],
  shift_jis: ['東京都', '大阪府の中心', 'さっぽろ', 'ヨコハマ', '名古屋駅', '京都'],
  'euc-kr': ['서울특별시', '부산광역시', '대구', '인천 공항', '제주도', '수원'],
  'windows-1251': ['Москва', 'Нижний Новгород', 'Казань', 'Самара', 'Омск', 'Пермь'],
  'windows-1252': ['Zürich', 'São Paulo', 'Málaga', 'Besançon', 'Köln', 'Genève'],
};
const tableOf = (words: string[]) => lines('id,city', words.length, (row) => `${row},${words[row - 1]}`);
const citiesIn = async (file: string) =>
  (await readAll(file)).rows.map((row) => (typeof row === 'string' ? row : row[1]));

test.each(Object.entries(WORDS))('%s is detected', async (encoding, words) => {
  expect(await citiesIn(fileOf(tableOf(words), 'a.csv', encoding))).toEqual(words);
});

test.each(Object.entries(WORDS))('%s is detected when its first byte is megabytes in', async (encoding, words) => {
  const plain = lines('id,city', 60_000, (row) => `${row},A place with a plain name`);
  const file = fileOf(plain + words.map((word) => `0,${word}\n`).join(''), 'a.csv', encoding);
  expect((await citiesIn(file)).slice(-words.length)).toEqual(words);
});

test.each(['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be', 'gb18030'])(
  'the mark of %s is honoured and is not data',
  async (encoding) => {
    const { layout, rows } = await readAll(fileOf('\ufeffid,city\n1,北京', 'a.csv', encoding));
    expect(layout).toMatchObject({ encoding, bom: true, columns: ['id', 'city'] });
    expect(rows).toEqual([['1', '北京']]);
  },
);

test.each(['utf-16le', 'utf-16be'])('%s is detected with no mark', async (encoding) => {
  expect(await citiesIn(fileOf(tableOf(WORDS.gb18030), 'a.csv', encoding))).toEqual(WORDS.gb18030);
});

test.each(['utf-8', 'gb18030'])('one damaged row does not turn %s into something else', async (encoding) => {
  const bytes = Buffer.concat([iconv.encode(tableOf(WORDS.gb18030), encoding), Buffer.from('7,\xb1\n', 'latin1')]);
  expect(await citiesIn(fileOf(bytes))).toEqual([...WORDS.gb18030, 'badBytes']);
});

test('UTF-8 rows after GBK ones are a doubt, not garbled', async () => {
  const bytes = Buffer.concat([
    iconv.encode(tableOf(WORDS.gb18030), 'gbk'),
    Buffer.from('7,南京市\n8,武汉市\n9,西安\n'),
  ]);
  expect((await detect(fileOf(bytes), {})).readings.map(({ encoding }) => encoding).slice(0, 2)).toEqual([
    'gb18030',
    'utf-8',
  ]);
});

test.each([
  ['windows-1250', ['Łódź', 'Kraków', 'Gdańsk', 'Poznań', 'Białystok']],
  ['windows-1253', ['Αθήνα', 'Θεσσαλονίκη', 'Πάτρα']],
  ['windows-1254', ['İstanbul', 'Eskişehir', 'Muğla']],
  ['euc-jp', ['東京都', 'ありがとう']],
  ['koi8-r', WORDS['windows-1251']],
])('%s is read rightly or offered, never taken for a commoner encoding', async (encoding, words) => {
  const { layout, readings } = await detect(fileOf(tableOf(words), 'a.csv', encoding), {});
  expect(readings.length > 0 ? readings.map((reading) => reading.encoding) : [layout.encoding]).toContain(encoding);
});

test('a doubt shows the same lines in each encoding', async () => {
  const { doubt, readings } = await detect(fileOf('id,city\n1,서울\n2,부산\n', 'a.csv', 'euc-kr'), {});
  expect(doubt?.code).toBe('encodingDoubt');
  expect(readings.slice(0, 2)).toEqual([
    { encoding: 'euc-kr', lines: ['1,서울', '2,부산'] },
    { encoding: 'gb18030', lines: ['1,辑匡', '2,何魂'] },
  ]);
});

/** Thousands of distinct words, of which only some are ranked where the text is East Asian. */
const phrasesOf = (words: string[]) =>
  Array.from({ length: 6 ** 4 }, (_, at) =>
    [1, 6, 36, 216].map((place) => words[Math.floor(at / place) % 6]).join('-'),
  );

test.each(Object.entries(WORDS).slice(0, -1))('%s is detected in a long file', async (encoding, words) => {
  const phrases = phrasesOf(words);
  expect(await citiesIn(fileOf(tableOf(phrases), 'a.csv', encoding))).toEqual(phrases);
});

test('a doubt shows first what the encodings read differently', async () => {
  const { readings } = await detect(fileOf(tableOf(phrasesOf(WORDS['windows-1252'])), 'a.csv', 'windows-1252'), {});
  expect(readings[0]!.encoding).toBe('windows-1252');
  expect(readings[1]!.lines[0]).not.toBe(readings[0]!.lines[0]);
});
