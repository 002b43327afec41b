import type { Int64 } from '../../../common/int64.ts';

const MAX_VARINT_BYTES = 10;
/** Below these lengths, copying by hand beats a call into the runtime. */
const SHORT_RUN = 32;
const SHORT_TEXT = 48;

/** Appends protobuf fields to one growing buffer. */
export class WireWriter {
  bytes: Buffer<ArrayBuffer>;
  length = 0;

  constructor(capacity = 256) {
    this.bytes = Buffer.allocUnsafe(capacity);
  }

  finish(): Buffer<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }

  raw(source: Uint8Array, start = 0, end = source.length): void {
    this.#reserve(end - start);
    const { bytes, length } = this;
    if (end - start < SHORT_RUN) for (let at = start; at < end; at++) bytes[length + at - start] = source[at]!;
    else bytes.set(source.subarray(start, end), length);
    this.length += end - start;
  }

  integer(tag: number, value: Int64): void {
    this.#reserve(2 + MAX_VARINT_BYTES);
    this.#varint(tag);
    if (typeof value === 'number' && value >= 0) {
      this.#varint(value);
      return;
    }
    let rest = BigInt.asUintN(64, BigInt(value));
    for (; rest > 127n; rest >>= 7n) this.bytes[this.length++] = Number(rest & 127n) | 128;
    this.bytes[this.length++] = Number(rest);
  }

  double(tag: number, value: number): void {
    this.#reserve(2 + 8);
    this.#varint(tag);
    this.length = this.bytes.writeDoubleLE(value, this.length);
  }

  blob(tag: number, value: Uint8Array): void {
    this.integer(tag, value.length);
    this.raw(value);
  }

  text(tag: number, value: string): void {
    const start = this.open(tag);
    this.#reserve(value.length * 3);
    if (value.length >= SHORT_TEXT || !this.#shortText(value)) this.length += this.bytes.write(value, start);
    this.close(start);
  }

  /** Starts a nested message, leaving one byte for its length. Pass the result to `close`. */
  open(tag: number): number {
    this.#reserve(3);
    this.#varint(tag);
    return ++this.length;
  }

  close(start: number): void {
    const size = this.length - start;
    if (size < 128) {
      this.bytes[start - 1] = size;
      return;
    }
    const extra = Math.floor((31 - Math.clz32(size)) / 7);
    this.#reserve(extra);
    this.bytes.copyWithin(start + extra, start, this.length);
    this.length = start - 1;
    this.#varint(size);
    this.length += size;
  }

  /** Gives up, having added nothing, at a surrogate. */
  #shortText(value: string): boolean {
    const { bytes } = this;
    let { length } = this;
    for (let at = 0; at < value.length; at++) {
      const code = value.charCodeAt(at);
      if (code < 0x80) {
        bytes[length++] = code;
        continue;
      }
      if (code >> 11 === 0xd800 >> 11) return false;
      if (code >= 0x800) bytes[length++] = 0xe0 | (code >> 12);
      bytes[length++] = code < 0x800 ? 0xc0 | (code >> 6) : 0x80 | ((code >> 6) & 0x3f);
      bytes[length++] = 0x80 | (code & 0x3f);
    }
    this.length = length;
    return true;
  }

  #varint(value: number): void {
    const { bytes } = this;
    let rest = value;
    for (; rest > 0x7fffffff; rest = Math.floor(rest / 128)) bytes[this.length++] = (rest % 128) | 128;
    for (; rest > 127; rest >>>= 7) bytes[this.length++] = (rest & 127) | 128;
    bytes[this.length++] = rest;
  }

  #reserve(size: number): void {
    if (this.length + size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafe(Math.max(this.bytes.length * 2, this.length + size));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }
}
