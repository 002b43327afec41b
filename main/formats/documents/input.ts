// The text of a JSON or XML file, in pieces.
import { type Encoding, encodingNamed } from '../../../common/encodings.ts';
import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import type { EncodingReading, Reading } from '../../../common/reading.ts';
import { MAX_RECORD_BYTES } from '../csv/scanner.ts';
import { byteOrderMarkOf, detectEncoding, type EncodingGuess } from '../encoding/detect.ts';
import { chunksOf, openInput, readAt, stampOf } from '../input.ts';
import { codeUnitsOf, decodeLoosely, decodeStrictly, encodeLoosely, unitSizeOf } from '../text.ts';

/** In characters. */
export const MAX_RECORD_LENGTH = MAX_RECORD_BYTES;

/** Five times as deep as Datastore nests entities. */
export const MAX_DEPTH = 100;

/** Stands for bytes that are not valid. Being half of a surrogate pair, it is in no valid text. */
export const BAD_BYTES = '\udfff';

const CHUNK_BYTES = 64 * 1024;
const HEAD_BYTES = 256 * 1024;
const SHOWN_WORDS = 6;

export interface Piece {
  readonly text: string;
  readonly fraction: number;
}

export interface Document {
  readonly encoding: Encoding;
  readonly readings: readonly EncodingReading[];
  readonly doubt: Problem | undefined;
  /** The start of the text, for detection only. */
  readonly opening: string;
  pieces(): AsyncGenerator<Piece>;
}

/** The last place at or before `limit` that is surely between two characters, or 0. */
function boundaryIn(bytes: Buffer, limit: number, encoding: Encoding): number {
  const unit = unitSizeOf(encoding);
  if (unit > 1) {
    const end = limit - (limit % unit);
    const [last = 0] = codeUnitsOf(bytes.subarray(Math.max(0, end - unit), end), encoding);
    return last >= 0xd800 && last < 0xdc00 ? end - unit : end;
  }
  // No encoding has a byte below "0", or "<", inside a character.
  return bytes.subarray(0, limit).findLastIndex((byte) => byte < 0x30 || byte === 0x3c) + 1;
}

function decodeMarking(bytes: Buffer, encoding: Encoding): string {
  const text = decodeStrictly(bytes, encoding);
  if (text !== undefined) return text;
  // A U+FFFD that the file really has is parted from the damage, so that it is not taken for some.
  const half = bytes.includes(Buffer.from(encodeLoosely('\ufffd', encoding)))
    ? boundaryIn(bytes, bytes.length >> 1, encoding)
    : 0;
  if (half > 0) return decodeMarking(bytes.subarray(0, half), encoding) + decodeMarking(bytes.subarray(half), encoding);
  return decodeLoosely(bytes, encoding).toWellFormed().replaceAll('\ufffd', BAD_BYTES);
}

async function* piecesOf(file: string, size: number, encoding: Encoding): AsyncGenerator<Piece> {
  let held: Buffer[] = [];
  let read = 0;
  let isFirst = true;
  const piece = (): Piece => {
    const text = decodeMarking(Buffer.concat(held), encoding);
    const hasMark = isFirst && text.startsWith('\ufeff');
    isFirst = false;
    return { text: hasMark ? text.slice(1) : text, fraction: read / (size || 1) };
  };
  for await (const chunk of chunksOf(file, CHUNK_BYTES)) {
    read += chunk.length;
    // So long a word is past the limit for a record, wherever it is cut.
    const end =
      boundaryIn(chunk, chunk.length, encoding) ||
      (held.length * CHUNK_BYTES > 4 * MAX_RECORD_LENGTH ? chunk.length : 0);
    if (end > 0) {
      held.push(chunk.subarray(0, end));
      yield piece();
      held = [];
    }
    held.push(Buffer.from(chunk.subarray(end)));
  }
  yield piece();
}

/** An editor that saves a file as UTF-8 leaves its declaration alone, so text that is valid as both is in doubt. */
function againstDeclared(guess: EncodingGuess, declared: Encoding, head: Buffer): EncodingGuess {
  if (guess.encoding !== 'utf-8' || declared.startsWith('utf') || byteOrderMarkOf(head)) return guess;
  const words = head.toString('latin1').match(/[\x80-\xff][^\0- "<]*/g) ?? [];
  // The head may end inside its last word.
  const lines = (words.length > 1 ? words.slice(0, -1) : words).map((word) => Buffer.from(word, 'latin1'));
  if (lines.length === 0 || lines.some((line) => decodeStrictly(line, declared) === undefined)) return guess;
  const readings = [declared, guess.encoding].map((encoding) => ({
    encoding,
    lines: lines.slice(0, SHOWN_WORDS).map((line) => excerpt(decodeLoosely(line, encoding))),
  }));
  return { encoding: declared, readings };
}

/** `declaration` finds the name of the encoding in a file that can state its own. */
export async function openDocument(
  file: string,
  reading: Reading,
  headOnly: boolean,
  declaration?: RegExp,
): Promise<Document> {
  const { size } = await stampOf(file);
  await using input = await openInput(file);
  const head = await readAt(input, 0, HEAD_BYTES);

  async function guess(): Promise<EncodingGuess> {
    const name = declaration?.exec(head.toString('latin1', 0, 1024))?.[1];
    const declared = name === undefined ? undefined : encodingNamed(name);
    const found = await detectEncoding(file, head, headOnly && head.length < size, declared ?? reading.expectEncoding);
    if (name && !declared && found.encoding !== 'utf-8') throw new Failure({ code: 'unknownDeclaredEncoding', name });
    return declared ? againstDeclared(found, declared, head) : found;
  }

  const { encoding, readings } = reading.encoding ? { encoding: reading.encoding, readings: [] } : await guess();
  const opening = decodeLoosely(head, encoding).replace(/^\ufeff/, '');
  // A download of no entities is an empty NDJSON file, and its mapping says where the records would be.
  const mayBeEmpty = reading.format === 'ndjson' && reading.records !== undefined;
  if (head.length === size && opening.trim() === '' && !mayBeEmpty) throw new Failure({ code: 'emptyFile', file });
  const choices = readings.map((each) => ({ encoding: each.encoding, line: excerpt(each.lines[0] ?? '') }));
  return {
    encoding,
    readings,
    doubt: choices.length > 0 ? { code: 'encodingDoubt', readings: choices } : undefined,
    opening,
    pieces: () => piecesOf(file, size, encoding),
  };
}
