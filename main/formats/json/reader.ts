// JSON and NDJSON, told apart by what the file holds.
import type { Encoding } from '../../../common/encodings.ts';
import { excerpt, Failure } from '../../../common/problems.ts';
import type { Layout, Reading } from '../../../common/reading.ts';
import { type Choice, doubtOf, partsOf, type Proposal } from '../documents/choice.ts';
import { Columns, unlessInOrder } from '../documents/columns.ts';
import { type Document, MAX_RECORD_LENGTH, openDocument } from '../documents/input.ts';
import { type KeptReject, REJECT_COLUMNS } from '../records.ts';
import type { RowBatch, RowReader, RowSource, SourceRow } from '../rows.ts';
import { Feed } from './feed.ts';
import { EVERY_MEMBER, Outline, pathOf, proposeRecords, stepsOf } from './outline.ts';
import type { Members } from './scanner.ts';
import { type Found, NAME_COLUMN, Walker } from './walker.ts';
import { escapeJson, wrapperOf } from './writer.ts';

/** No property can have an empty name. This is what a table's unnamed first column gets in CSV. */
const BLANK_NAME = 'column_1';

const TOP: Proposal = { path: '/', isSure: true, choices: [] };

/** Outlines the file's first value, and says whether that is an object with nothing after it. */
async function isOneObject(document: Document, outline: Outline, { format }: Reading): Promise<boolean> {
  if (document.opening.trimStart().startsWith('[')) return false;
  await using feed = new Feed(document);
  const walker = new Walker(feed, undefined, outline);
  try {
    // What is longer than any record can only be a wrapper.
    while (feed.passed <= MAX_RECORD_LENGTH) {
      const step = walker.next();
      if (step === 'needsText') await feed.refill();
      else if (step === 'ended') break;
      else if (walker.topValues > 1) return false;
    }
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const hasLines = /^\{.*\}\s*[\r\n](?:\{|(?![^]))/m.test(document.opening.slice(0, 65_536));
    const isEarly = feed.lineAt(feed.scanner.at) <= 3;
    // Only NDJSON can be read past a first line that is not JSON.
    if (walker.topValues === 0 && !/^\{.*\}\s*$/.test(/^[[{].*/m.exec(document.opening)?.[0] ?? '')) throw error;
    return walker.topValues > 0 && format !== 'ndjson' && !(hasLines && (isEarly || walker.isAtTop));
  }
}

const isNote = ({ names }: Members): boolean =>
  names.length <= REJECT_COLUMNS.length + 1 &&
  REJECT_COLUMNS.every((name) => names.includes(name)) &&
  names.every((name) => name === NAME_COLUMN || (REJECT_COLUMNS as readonly string[]).includes(name));

/** Gives each record's cells their columns. Most records have the same names as the one before. */
function arranger(columns: Columns): (members: Members) => SourceRow['content'] {
  let last: { names: readonly string[]; places?: readonly number[] | undefined } = { names: [] };
  return (members) => {
    const { names } = members;
    if (names.length === 0) return null;
    if (names.length !== last.names.length || names.some((name, at) => name !== last.names[at])) {
      const seen = new Set<string>();
      const headings = names.map((name) => name || BLANK_NAME);
      const repeated = headings.find((name) => seen.size === seen.add(name).size);
      if (repeated !== undefined) return { code: 'jsonRepeatedName', name: excerpt(repeated) };
      last = { names, places: unlessInOrder(headings.map((name) => columns.placeOf(name))) };
    }
    return { cells: members.cells, sorts: members.sorts, places: last.places };
  };
}

/** Damage is kept as an escape that is rejected again, where UTF-8 would turn it into U+FFFD. */
const damaged = ({ line, raw }: Found, encoding: Encoding): SourceRow => ({
  line,
  raw: raw.replace(/\p{Surrogate}/gu, escapeJson),
  content: { code: 'badBytes', encoding },
});

async function* batchesOf(feed: Feed, walker: Walker, columns: Columns, encoding: Encoding): AsyncGenerator<RowBatch> {
  await using _ = feed;
  const arrange = arranger(columns);
  let rows: SourceRow[] = [];
  try {
    for (let step; (step = walker.next()) !== 'ended';) {
      if (typeof step === 'object') {
        const { line, raw, content } = step;
        if (!raw.isWellFormed()) rows.push(damaged(step, encoding));
        else if (content === null || 'code' in content) rows.push({ line, raw, content });
        else if (!isNote(content)) rows.push({ line, raw, content: arrange(content) });
      }
      if (rows.length > 0 && step === 'needsText') {
        yield { rows, fraction: feed.fraction };
        rows = [];
      }
      if (step === 'needsText') await feed.refill();
    }
  } catch (error) {
    yield { rows, fraction: feed.fraction };
    throw error;
  }
  yield { rows, fraction: 1 };
}

async function open(file: string, reading: Reading, headOnly: boolean): Promise<RowSource> {
  const document = await openDocument(file, reading, headOnly);
  const outline = new Outline();
  const mayBeWrapper = await isOneObject(document, outline, reading);
  const propose = (): Proposal => {
    const proposal = mayBeWrapper ? proposeRecords(outline) : TOP;
    return !proposal.isSure && reading.format === 'ndjson' ? { ...TOP, choices: proposal.choices } : proposal;
  };
  const steps = stepsOf(reading.records ?? propose().path);
  const feed = new Feed(document);
  const walker = new Walker(feed, steps, outline);
  const columns = new Columns();
  const choice = (): Choice => ({
    path: pathOf(steps),
    isGiven: reading.records !== undefined,
    isFound: walker.isPathFound || steps.length === 0,
    proposal: propose(),
  });
  return {
    batches: batchesOf(feed, walker, columns, document.encoding),
    columns: columns.names,
    encoding: document.encoding,
    readings: document.readings,
    get doubt() {
      return document.doubt ?? doubtOf(choice());
    },
    get parts() {
      return partsOf(choice());
    },
    get frame() {
      return walker.isSequence ? undefined : pathOf(steps);
    },
  };
}

/** The notes are an object of their own above each record, so that the record stays as it was. */
async function* rejectsFile({ frame }: Layout, rejects: AsyncIterable<KeptReject>): AsyncGenerator<Uint8Array> {
  const steps = stepsOf(frame ?? '');
  const [opening, closing] = frame === undefined ? ['', ''] : wrapperOf(steps);
  const separator = frame === undefined ? '\n' : ',\n';
  let count = 0;
  if (opening) yield Buffer.from(`${opening}\n`);
  for await (const { line, column, reason, raw } of rejects) {
    const notes = Object.fromEntries([line, column, reason].map((note, at) => [REJECT_COLUMNS[at]!, note]));
    const name = steps.at(-1) === EVERY_MEMBER ? `"__note_${count + 1}__":` : '';
    yield Buffer.concat([Buffer.from((count++ > 0 ? separator : '') + name + JSON.stringify(notes) + separator), raw]);
  }
  yield Buffer.from(closing ? `\n${closing}\n` : '\n');
}

export const jsonReader: RowReader = { open, rejectsFile };
