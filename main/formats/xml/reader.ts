import { Failure } from '../../../common/problems.ts';
import type { Layout, Reading } from '../../../common/reading.ts';
import { type Choice, doubtOf, partsOf, type Proposal } from '../documents/choice.ts';
import { type Document, openDocument } from '../documents/input.ts';
import type { KeptReject } from '../records.ts';
import type { RowBatch, RowReader, RowSource } from '../rows.ts';
import { enclosure } from './layout.ts';
import { escapeAttribute, OWN_DECLARATION, UNFIT } from './names.ts';
import { Outline } from './outline.ts';
import { proposeRecords } from './propose.ts';
import { type Surroundings, Walker } from './walker.ts';

const DECLARED_ENCODING = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)["']/;
/** The path is proposed from this many characters, and checked against the rest as that is read. */
const SURVEYED_LENGTH = 1024 * 1024;
/** A piece is as long as its longest word, and a record's length is checked only between slices. */
const SLICE_LENGTH = 128 * 1024;

interface Frame extends Surroundings {
  /** Longshore's own attributes for the root. */
  readonly notes: Readonly<Record<string, string | undefined>>;
}

async function survey(document: Document, walker: Walker): Promise<void> {
  let length = 0;
  try {
    for await (const { text } of document.pieces()) {
      walker.write(text);
      if ((length += text.length) > SURVEYED_LENGTH) break;
    }
  } catch (error) {
    // The reading proper meets it again, after the records that come before it.
    if (!(error instanceof Failure)) throw error;
  }
  walker.stop();
}

async function* batchesOf(document: Document, walker: Walker): AsyncGenerator<RowBatch> {
  let fraction = 0;
  try {
    for await (const piece of document.pieces()) {
      ({ fraction } = piece);
      for (let at = 0; at < piece.text.length; at += SLICE_LENGTH) {
        walker.write(piece.text.slice(at, at + SLICE_LENGTH));
        const rows = walker.takeRows();
        if (rows.length > 0) yield { rows, fraction };
      }
    }
    walker.end();
  } catch (error) {
    yield { rows: walker.takeRows(), fraction };
    throw error;
  }
  yield { rows: walker.takeRows(), fraction: 1 };
}

async function open(file: string, reading: Reading, headOnly: boolean): Promise<RowSource> {
  const document = await openDocument(file, reading, headOnly, DECLARED_ENCODING);
  const outline = new Outline();
  const surveyor = new Walker(outline, undefined, document.encoding);
  await survey(document, surveyor);
  const { notes } = surveyor;
  const propose = (): Proposal => {
    const noted = notes.get('records');
    return noted ? { path: noted, isSure: true, choices: [] } : proposeRecords(outline);
  };
  const first = propose();
  const path = reading.records ?? first.path;
  const isEmpty = isEmptyAt(outline, path);

  outline.forgetCounts();
  const walker = new Walker(outline, path, document.encoding);
  const { builder } = walker;
  builder.hasPlainAttributes = notes.get('style') === 'attributes';
  builder.qualified = notes.get('qualified')?.split('\n') ?? [];
  let isRead = false;
  const choice = (): Choice => ({
    path,
    isGiven: reading.records !== undefined,
    isFound: walker.surroundings !== undefined || isEmpty,
    proposal: isRead ? propose() : first,
  });
  return {
    batches: (async function* () {
      yield* batchesOf(document, walker);
      isRead = true;
    })(),
    encoding: document.encoding,
    readings: document.readings,
    get columns() {
      return builder.names;
    },
    get doubt() {
      return document.doubt ?? doubtOf(choice());
    },
    get parts() {
      return partsOf(choice());
    },
    get frame() {
      const own = { records: path, style: notes.get('style'), qualified: builder.namesWithPrefixes.join('\n') };
      return walker.surroundings && JSON.stringify({ ...walker.surroundings, notes: own } satisfies Frame);
    },
  };
}

/** Whether the file is only the way to where the records would be. */
function isEmptyAt(outline: Outline, path: string): boolean {
  const [only, ...others] = outline.elements.values();
  if (only) return others.length === 0 && isEmptyAt(only, path);
  return outline.parent !== undefined && outline.path === path.replace(/\/[^/]*$/, '');
}

/** The notes are a comment above each record, so that the record stays as it was. */
async function* rejectsFile({ frame }: Layout, rejects: AsyncIterable<KeptReject>): AsyncGenerator<Uint8Array> {
  const { entities, ancestors, declarations, notes } = JSON.parse(frame!) as Frame;
  const own = Object.entries(notes).map(([name, note]) =>
    note ? ` longshore:${name}="${escapeAttribute(note)}"` : '',
  );
  const [opening, closing] = enclosure(ancestors, declarations + OWN_DECLARATION + own.join(''));
  const doctype = entities && `<!DOCTYPE ${ancestors[0] ?? 'record'} [${entities}]>\n`;
  yield Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>\n${doctype}${opening}`);
  for await (const { line, column, reason, raw } of rejects) {
    const note = [line, column, reason].filter((part) => part !== '').join(' | ');
    const comment = note.replace(/-(?=-)/g, '- ').replace(new RegExp(UNFIT, 'g'), ' ');
    yield Buffer.concat([Buffer.from(`<!-- ${comment} -->\n`), raw, Buffer.from('\n')]);
  }
  yield Buffer.from(closing);
}

export const xmlReader: RowReader = { open, rejectsFile };
