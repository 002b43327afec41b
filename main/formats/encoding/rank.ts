import { detectAll } from 'jschardet';
import type { Encoding } from '../../../common/encodings.ts';
import { decodeLoosely, decodeStrictly } from '../text.ts';

interface Candidate {
  readonly encoding: Encoding;
  readonly detectorName: string;
  /** Rarer encodings weigh less: they seldom win, but they raise a doubt where they fit. */
  readonly weight: number;
  /** For East Asian encodings, the bytes of the characters in everyday use: the first level of each standard. */
  readonly everyday?: RegExp;
}

const CANDIDATES: readonly Candidate[] = [
  { encoding: 'gb18030', detectorName: 'GB18030', weight: 1, everyday: /[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]/ },
  { encoding: 'windows-1252', detectorName: 'Windows-1252', weight: 1 },
  { encoding: 'big5', detectorName: 'Big5', weight: 1, everyday: /[\xa1\xa2\xa4-\xc5][\x40-\xfe]|\xc6[\x40-\x7e]/ },
  { encoding: 'shift_jis', detectorName: 'CP932', weight: 1, everyday: /[\x81-\x83\x88-\x98][\x40-\xfc]/ },
  { encoding: 'euc-kr', detectorName: 'CP949', weight: 1, everyday: /[\xa1-\xa3\xb0-\xc8][\xa1-\xfe]/ },
  { encoding: 'windows-1251', detectorName: 'Windows-1251', weight: 1 },
  { encoding: 'euc-jp', detectorName: 'EUC-JP', weight: 0.6, everyday: /[\xa1\xa3-\xa5\xb0-\xcf][\xa1-\xfe]/ },
  { encoding: 'windows-1250', detectorName: 'Windows-1250', weight: 0.6 },
  { encoding: 'windows-1253', detectorName: 'Windows-1253', weight: 0.6 },
  { encoding: 'windows-1254', detectorName: 'Windows-1254', weight: 0.6 },
  { encoding: 'windows-1255', detectorName: 'Windows-1255', weight: 0.6 },
  { encoding: 'windows-1256', detectorName: 'Windows-1256', weight: 0.4 },
  { encoding: 'windows-1257', detectorName: 'Windows-1257', weight: 0.5 },
  { encoding: 'windows-874', detectorName: 'CP874', weight: 0.4 },
  { encoding: 'koi8-r', detectorName: 'KOI8-R', weight: 0.5 },
  { encoding: 'macintosh', detectorName: 'MacRoman', weight: 0.4 },
];

/** What a word looks like when an alphabet's encoding is laid over bytes that were something else. */
const GARBLED = new RegExp(
  [
    String.raw`[\x80-\x9f¤¦¨¬¯¸¶]`,
    String.raw`\p{Ll}[\p{Lu}--\p{ASCII}]|[\p{Ll}--\p{ASCII}]\p{Lu}|[\p{Lu}--\p{ASCII}]{2}\p{Ll}`,
    String.raw`[A-Za-z][\p{L}--\p{sc=Latin}]|[\p{L}--\p{sc=Latin}--[µ]][A-Za-z]`,
    String.raw`[\p{sc=Latin}--\p{ASCII}]{4}|^[\p{sc=Latin}--\p{ASCII}]{2,}$`,
    String.raw`\P{ASCII}[[\p{S}\p{No}§·¡¿]--\p{ASCII}]|[[\p{S}\p{No}§·]--\p{ASCII}]\P{ASCII}`,
    String.raw`\p{L}[[\p{S}\p{No}¡¿«»]--\p{ASCII}--[´]]\p{L}`,
  ].join('|'),
  'v',
);

const EVIDENT_BYTES = 2000;

export interface Ranked {
  readonly encoding: Encoding;
  readonly weight: number;
  readonly score: number;
  /** The share of the text that reads like real writing. */
  readonly natural: number;
}

const joined = (words: readonly Buffer[]): Buffer => Buffer.concat(words.flatMap((word) => [word, Buffer.from(',')]));

function naturalShare(words: readonly Buffer[], { encoding, everyday }: Candidate): number {
  if (!everyday) return words.filter((word) => !GARBLED.test(decodeLoosely(word, encoding))).length / words.length;
  const characters =
    joined(words)
      .toString('latin1')
      .match(/[\x80-\xff][^,]?/g) ?? [];
  return characters.filter((character) => everyday.test(character)).length / characters.length;
}

/** The encodings that can read the words, likeliest first, and only one of any that read them alike. */
export function rankEncodings(words: readonly Buffer[]): Ranked[] {
  const detectEncodings = CANDIDATES.map(({ detectorName }) => detectorName);
  const all = joined(words);
  const verdictOnAll = detectAll(all, { detectEncodings, minimumThreshold: 0 });

  const byText = new Map<string, Ranked>();
  for (const candidate of CANDIDATES) {
    const { encoding, detectorName, weight } = candidate;
    const reads = (bytes: Buffer): boolean => decodeStrictly(bytes, encoding) !== undefined;
    // The detector rules an encoding out for one bad byte, so each is judged on the words that it can read.
    const readable = reads(all) ? words : words.filter(reads);
    if (readable.length * 2 < words.length) continue;
    const verdict =
      readable === words ? verdictOnAll : detectAll(joined(readable), { detectEncodings, minimumThreshold: 0 });
    const confidence = verdict.find((each) => each.encoding === detectorName)?.confidence ?? 0;
    const natural = naturalShare(readable, candidate) * (readable.length / words.length);
    const score = (confidence + 0.01) * weight * (natural ** 4 + 0.001);
    const text = decodeLoosely(all, encoding);
    const twin = byText.get(text);
    byText.set(text, twin ? { ...twin, score: Math.max(score, twin.score) } : { encoding, weight, score, natural });
  }
  return [...byText.values()].sort((a, b) => b.score - a.score);
}

/** East Asian text shows itself in a few hundred words, and ranking takes time by the byte. */
export function evidentEastAsian(words: readonly Buffer[]): Encoding | undefined {
  const all = joined(words);
  const step = Math.floor(all.length / EVIDENT_BYTES);
  if (step < 2) return undefined;
  const some = words.filter((_, at) => at % step === 0);
  const ranked = rankEncodings(some);
  const best = CANDIDATES.find(({ encoding }) => encoding === ranked[0]?.encoding);
  const isEvident = best?.everyday && isDecisive(ranked, some) && decodeStrictly(all, best.encoding) !== undefined;
  return isEvident ? best.encoding : undefined;
}

/** The detector's confidence is no probability: what counts is the lead over the other readings. */
export function isDecisive([best, ...others]: readonly Ranked[], words: readonly Buffer[]): boolean {
  if (!best || best.natural < 0.7) return false;
  const isTiny = joined(words).length < 24;
  if (best.score < 0.015 && others.some(({ natural }) => natural >= best.natural)) return false;
  return others.every(
    ({ score, weight }) =>
      best.score >= score * (isTiny && weight === 1 ? 2.5 : 1.5) && best.score / best.weight >= (score / weight) * 0.98,
  );
}
