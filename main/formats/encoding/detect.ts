import { isUtf8 } from 'node:buffer';
import type { Encoding } from '../../../common/encodings.ts';
import type { EncodingReading } from '../../../common/reading.ts';
import { chunksOf } from '../input.ts';
import { decodeLoosely, decodeStrictly } from '../text.ts';
import { WordSample } from './sample.ts';

export interface EncodingGuess {
  readonly encoding: Encoding;
  /** Two or more where the guess is in doubt, likeliest first; else none. */
  readonly readings: readonly EncodingReading[];
}

/** UTF-32 comes first, since its little-endian mark begins with UTF-16's. */
const BYTE_ORDER_MARKS: readonly (readonly [Encoding, Buffer])[] = [
  ['utf-32le', Buffer.of(0xff, 0xfe, 0, 0)],
  ['utf-32be', Buffer.of(0, 0, 0xfe, 0xff)],
  ['utf-8', Buffer.of(0xef, 0xbb, 0xbf)],
  ['utf-16le', Buffer.of(0xff, 0xfe)],
  ['utf-16be', Buffer.of(0xfe, 0xff)],
  ['gb18030', Buffer.of(0x84, 0x31, 0x95, 0x33)],
];

const CHUNK_BYTES = 256 * 1024;
const SHOWN_READINGS = 4;

export function byteOrderMarkOf(head: Buffer): { encoding: Encoding; bytes: Buffer } | undefined {
  const found = BYTE_ORDER_MARKS.find(([, mark]) => head.subarray(0, mark.length).equals(mark));
  return found && { encoding: found[0], bytes: found[1] };
}

/** With `headOnly` the guess comes at once, but may change when the whole file has been seen. */
export async function detectEncoding(
  file: string,
  head: Buffer,
  headOnly: boolean,
  expected?: Encoding,
): Promise<EncodingGuess> {
  const evident = byteOrderMarkOf(head)?.encoding ?? unmarkedUtf16(head);
  if (evident) return { encoding: evident, readings: [] };

  const sample = new WordSample();
  if (headOnly) {
    sample.add(head);
  } else {
    for await (const chunk of chunksOf(file, CHUNK_BYTES)) {
      sample.add(chunk);
      if (sample.isComplete) break;
    }
    sample.finish();
  }

  const others = sample.words.filter((word) => !isUtf8(word));
  const utf8Words = sample.words.length - others.length;
  // A few damaged rows do not make a file something else: they are rejected one by one.
  if (utf8Words >= others.length * 4) return { encoding: 'utf-8', readings: [] };

  const readable =
    expected && !expected.startsWith('utf')
      ? others.filter((word) => decodeStrictly(word, expected) !== undefined)
      : [];
  if (expected && readable.length * 2 >= others.length) return { encoding: expected, readings: [] };

  // Imported late, since the detector's models are large and most files are UTF-8.
  const { evidentEastAsian, isDecisive, rankEncodings } = await import('./rank.ts');
  // A short word in another encoding is valid UTF-8 now and then, but not one in five.
  const mayBeUtf8 = utf8Words * 4 >= others.length;
  const eastAsian = mayBeUtf8 ? undefined : evidentEastAsian(others);
  if (eastAsian) return { encoding: eastAsian, readings: [] };

  const ranked = rankEncodings(others);
  const likely = ranked.map(({ encoding }) => encoding);
  if (mayBeUtf8) likely.splice(1, 0, 'utf-8');
  else if (isDecisive(ranked, others)) return { encoding: likely[0]!, readings: [] };

  return { encoding: likely[0]!, readings: readingsOf(sample, likely.slice(0, SHOWN_READINGS)) };
}

/** Lines that every encoding reads alike would not help anyone to choose, so words that differ take their place. */
function readingsOf({ lines, words }: WordSample, encodings: readonly Encoding[]): EncodingReading[] {
  const shown = [...lines, ...words.filter((word) => !isUtf8(word))]
    .map((bytes) => encodings.map((encoding) => decodeLoosely(bytes, encoding).slice(0, 100)))
    .toSorted((a, b) => new Set(b).size - new Set(a).size)
    .slice(0, lines.length);
  return encodings.map((encoding, at) => ({ encoding, lines: shown.map((texts) => texts[at]!) }));
}

/** Separators, digits and line ends give UTF-16 many zero bytes, nearly all at odd or at even offsets. */
function unmarkedUtf16(head: Buffer): Encoding | undefined {
  const start = head.subarray(0, 8192);
  const zeros = [...start.keys()].filter((offset) => start[offset] === 0);
  const oddZeros = zeros.filter((offset) => offset % 2 === 1).length;
  const share = zeros.length / start.length;
  if (zeros.length < 2 || share < 0.005) return undefined;
  if (share < 0.2 && isUtf8(start.subarray(0, zeros.at(-1)))) return undefined;
  if (oddZeros >= zeros.length * 0.75) return 'utf-16le';
  return oddZeros <= zeros.length * 0.25 ? 'utf-16be' : undefined;
}
