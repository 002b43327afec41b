import { type Int64, toInt64 } from '../../../common/int64.ts';

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

const NAME_SLOTS = 4096;
const recentNames = Array.from({ length: NAME_SLOTS }, () => ({ bytes: new Uint8Array(), text: '' }));

/** Reads protobuf fields in place. */
export class WireReader {
  readonly bytes: Buffer;
  position = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = asBuffer(bytes);
  }

  /** A tag, a length or another varint that is known to be small. */
  uint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.position++];
      if (byte === undefined) throw new RangeError('The protobuf message is cut off');
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  integer(): Int64 {
    const start = this.position;
    const approximate = this.uint();
    if (approximate <= Number.MAX_SAFE_INTEGER) return approximate;
    let value = 0n;
    for (let at = this.position - 1; at >= start; at--) value = (value << 7n) | BigInt(this.bytes[at]! & 127);
    return toInt64(BigInt.asIntN(64, value));
  }

  double(): number {
    this.position += 8;
    return this.bytes.readDoubleLE(this.position - 8);
  }

  /** Steps into a length-delimited field and returns where it ends. */
  enter(): number {
    const size = this.uint();
    return this.position + size;
  }

  blob(): Buffer {
    const end = this.enter();
    return this.bytes.subarray(this.position, (this.position = end));
  }

  text(): string {
    const end = this.enter();
    return this.bytes.toString('utf8', this.position, (this.position = end));
  }

  /** Text that recurs in every entity, where recognising it is several times quicker than decoding it. */
  name(): string {
    const { bytes } = this;
    const end = this.enter();
    const start = this.position;
    this.position = end;
    let hash = 0;
    for (let at = start; at < end; at++) hash = (hash * 31 + bytes[at]!) & (NAME_SLOTS - 1);
    const recent = recentNames[hash]!;
    let isSame = recent.bytes.length === end - start;
    for (let at = start; isSame && at < end; at++) isSame = recent.bytes[at - start] === bytes[at];
    if (!isSame) {
      recent.bytes = new Uint8Array(bytes.subarray(start, end));
      recent.text = bytes.toString('utf8', start, end);
    }
    return recent.text;
  }

  skip(tag: number): void {
    const wireType = tag & 7;
    if (wireType === 0) this.uint();
    else if (wireType === 2) this.position = this.enter();
    else this.position += wireType === 1 ? 8 : 4;
  }
}
