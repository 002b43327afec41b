// A workbook is a zip of XML parts, which find each other through relationships (ECMA-376, part 2).
import path from 'node:path';
import { SaxesParser } from 'saxes';
import { Failure } from '../../../common/problems.ts';
import type { ZipMember } from '../compression/zip.ts';
import { byteOrderMarkOf } from '../encoding/detect.ts';

const MAX_DEPTH = 100;
/** Of a row, a string or a style. A row that Excel can hold and Datastore can store is far shorter. */
const MAX_ITEM_BYTES = 64 * 1024 * 1024;
const ITEM_DEPTH = 3;

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are given by their local names. A handler throws any plain error to say that the part is damaged. */
export interface Handlers {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
  /** The last row that was whole. */
  row?(): number;
}

export const localName = (name: string): string => (name.includes(':') ? name.slice(name.indexOf(':') + 1) : name);

export const isOn = (flag: string | undefined): boolean => flag === '1' || flag === 'true';

/** Parses a part piece by piece, and yields how much of it has been read after each. */
export async function* parsePart(file: string, part: ZipMember, handlers: Handlers): AsyncGenerator<number> {
  const parser = new SaxesParser({ position: false, xmlns: false });
  let [depth, itemBytes] = [0, 0];
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new Error('Nested too deeply');
    handlers.open(localName(name), attributes);
  });
  parser.on('closetag', ({ name }) => {
    if (depth-- <= ITEM_DEPTH) itemBytes = 0;
    handlers.close?.(localName(name));
  });
  parser.on('text', (text) => handlers.text?.(text));
  parser.on('cdata', (text) => handlers.text?.(text));
  try {
    let decoder: TextDecoder | undefined;
    for await (const { bytes, fraction } of part.read()) {
      decoder ??= new TextDecoder(byteOrderMarkOf(Buffer.from(bytes.subarray(0, 4)))?.encoding, { fatal: true });
      itemBytes += bytes.length;
      if (itemBytes > MAX_ITEM_BYTES) throw new Error('An element is too long');
      parser.write(decoder.decode(bytes, { stream: true }));
      yield fraction;
    }
    parser.close();
  } catch (error) {
    // Errors of the system's, such as a full disk, are not the workbook's.
    if (error instanceof Failure || 'errcode' in (error as Error)) throw error;
    throw new Failure({ code: 'workbookDamaged', file, part: part.name, row: handlers.row?.() ?? 0 });
  }
}

export async function parseWholePart(file: string, part: ZipMember, handlers: Handlers): Promise<void> {
  for await (const _ of parsePart(file, part, handlers));
}

export interface Relation {
  readonly id: string;
  /** The last word of its URI, which the strict and transitional formats share. */
  readonly type: string;
  readonly target: string;
}

export class Package {
  readonly file: string;
  readonly #parts: ReadonlyMap<string, ZipMember>;

  constructor(file: string, members: readonly ZipMember[]) {
    this.file = file;
    this.#parts = new Map(members.map((member) => [member.name.toLowerCase(), member]));
  }

  has(name: string): boolean {
    return this.#parts.has(name.toLowerCase());
  }

  part(name: string): ZipMember {
    const part = this.#parts.get(name.toLowerCase());
    if (!part) throw new Failure({ code: 'workbookDamaged', file: this.file, part: name, row: 0 });
    return part;
  }

  /** The package's own relations are those of the part with no name. */
  async relationsOf(name: string): Promise<Relation[]> {
    const { dir, base } = path.posix.parse(name);
    const relations: Relation[] = [];
    await parseWholePart(this.file, this.part(path.posix.join(dir, '_rels', `${base}.rels`)), {
      open(element, { Id = '', Type = '', Target = '' }) {
        if (element !== 'Relationship') return;
        const target = path.posix.resolve('/', dir, Target.replaceAll('\\', '/')).slice(1);
        relations.push({ id: Id, type: path.posix.basename(Type), target });
      },
    });
    return relations;
  }
}
