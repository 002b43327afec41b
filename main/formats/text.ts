import { isUtf8, transcode } from 'node:buffer';
import iconv from 'iconv-lite';
import { type Encoding, type OutputEncoding, readableAs } from '../../common/encodings.ts';

/** Undefined if any byte is invalid: nothing is ever replaced by U+FFFD. */
export function decodeStrictly(bytes: Uint8Array, encoding: Encoding): string | undefined {
  try {
    return iconv.decode(bytes, encoding, { fatal: true, stripBOM: false });
  } catch {
    return undefined;
  }
}

/** Undefined if any byte is invalid. */
export function toUtf8(bytes: Buffer, encoding: Encoding): Buffer | undefined {
  if (encoding === 'utf-8') return isUtf8(bytes) ? bytes : undefined;
  const text = decodeStrictly(bytes, encoding);
  // Several times quicker than Buffer.from(text).
  return text === undefined ? undefined : transcode(Buffer.from(text, 'utf16le'), 'utf16le', 'utf8');
}

/** For showing and detecting only, never for data. */
export function decodeLoosely(bytes: Uint8Array, encoding: Encoding): string {
  return iconv.decode(bytes, encoding, { stripBOM: false });
}

/** A character that the encoding lacks becomes "?", so data must first pass `firstUnencodable`. */
export function encodeLoosely(text: string, encoding: OutputEncoding): Uint8Array {
  return iconv.encode(text, encoding, { addBOM: false });
}

/** Spares the building of an encoder's tables, which takes 40 ms for a Chinese one. */
export const encodeAscii = (text: string, encoding: Encoding): Uint8Array =>
  encodeLoosely(text, unitSizeOf(encoding) === 1 ? 'utf-8' : encoding);

/** A character that would not be read back as itself. Some encoders quietly write a look-alike, as "\" for "¥". */
export function firstUnencodable(text: string, encoding: OutputEncoding): string | undefined {
  const survives = (some: string): boolean =>
    decodeStrictly(encodeLoosely(some, encoding), readableAs(encoding)) === some;
  return survives(text) ? undefined : Array.from(text).find((character) => !survives(character));
}

/** The size in bytes of an encoding's code unit. */
export function unitSizeOf(encoding: Encoding): 1 | 2 | 4 {
  if (encoding.startsWith('utf-16')) return 2;
  return encoding.startsWith('utf-32') ? 4 : 1;
}

export type CodeUnits = Uint8Array | Uint16Array | Uint32Array;

/** The whole code units in `bytes`, so that ASCII characters can be found without decoding. */
export function codeUnitsOf(bytes: Uint8Array, encoding: Encoding): CodeUnits {
  const size = unitSizeOf(encoding);
  if (size === 1) return bytes;
  const { buffer } = new Uint8Array(bytes.subarray(0, bytes.length - (bytes.length % size)));
  if (encoding === 'utf-16be') Buffer.from(buffer).swap16();
  if (encoding === 'utf-32be') Buffer.from(buffer).swap32();
  return size === 2 ? new Uint16Array(buffer) : new Uint32Array(buffer);
}

/** Whether `byte` starts a character whose second byte can look like ASCII, as the "|" in GBK's 東 does. */
export function leadsAsciiLikeByte(byte: number, encoding: Encoding): boolean {
  if (encoding === 'shift_jis') return (byte >= 0x81 && byte <= 0x9f) || byte >= 0xe0;
  return byte >= 0x81 && (encoding === 'gb18030' || encoding === 'big5' || encoding === 'euc-kr');
}
