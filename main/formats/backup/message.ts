import { isUtf8 } from 'node:buffer';
import type { Int64 } from '../../../common/int64.ts';
import { WireReader } from '../../datastore/wire/reader.ts';

const WIRE = { varint: 0, fixed64: 1, bytes: 2, groupStart: 3, groupEnd: 4, fixed32: 5 } as const;
const MAX_GROUP_DEPTH = 8;

type Content = Int64 | Buffer | Message;

/** A protobuf 2 message, groups and all, from a file that may be damaged. Whatever is malformed throws. */
export class Message {
  readonly #tags: number[] = [];
  readonly #contents: Content[] = [];

  static of(bytes: Uint8Array): Message {
    return new Message(new WireReader(bytes), 0, 0);
  }

  private constructor(reader: WireReader, group: number, depth: number) {
    if (depth > MAX_GROUP_DEPTH) throw new RangeError('Groups are nested too deeply');
    while (group > 0 || reader.position < reader.bytes.length) {
      const tag = reader.uint();
      const wireType = tag & 7;
      if (group > 0 && tag === group * 8 + WIRE.groupEnd) return;
      if (tag < 8 || wireType === WIRE.groupEnd || wireType > WIRE.fixed32) throw new RangeError('No such field');
      if (wireType === WIRE.fixed32) {
        reader.skip(tag);
        continue;
      }
      this.#tags.push(tag);
      if (wireType === WIRE.varint) this.#contents.push(reader.integer());
      else if (wireType === WIRE.fixed64) this.#contents.push(reader.double());
      else if (wireType === WIRE.bytes) this.#contents.push(reader.blob());
      else this.#contents.push(new Message(reader, tag >>> 3, depth + 1));
    }
    if (reader.position !== reader.bytes.length) throw new RangeError('The message is cut off');
  }

  get isEmpty(): boolean {
    return this.#tags.length === 0;
  }

  integer(field: number): Int64 | undefined {
    return this.#last(field, WIRE.varint) as Int64 | undefined;
  }

  double(field: number): number | undefined {
    return this.#last(field, WIRE.fixed64) as number | undefined;
  }

  bytes(field: number): Buffer | undefined {
    return this.#last(field, WIRE.bytes) as Buffer | undefined;
  }

  text(field: number): string | undefined {
    const bytes = this.bytes(field);
    return bytes && textOf(bytes);
  }

  texts(field: number): string[] {
    return (this.#every(field, WIRE.bytes) as Buffer[]).map(textOf);
  }

  message(field: number): Message | undefined {
    const bytes = this.bytes(field);
    return bytes && Message.of(bytes);
  }

  messages(field: number): Message[] {
    return (this.#every(field, WIRE.bytes) as Buffer[]).map((bytes) => Message.of(bytes));
  }

  groups(field: number): Message[] {
    return this.#every(field, WIRE.groupStart) as Message[];
  }

  #last(field: number, wireType: number): Content | undefined {
    const at = this.#tags.lastIndexOf(field * 8 + wireType);
    return at < 0 ? undefined : this.#contents[at];
  }

  #every(field: number, wireType: number): Content[] {
    return this.#contents.filter((_, at) => this.#tags[at] === field * 8 + wireType);
  }
}

function textOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (text.includes('\ufffd') && !isUtf8(bytes)) throw new RangeError('The text is not UTF-8');
  return text;
}
