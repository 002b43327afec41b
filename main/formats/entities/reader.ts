// Datastore's own entity JSON, one entity a line. Each property is a column, and its cells hold that property's JSON.
import { KEY_COLUMN } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { type Detection, type Layout, PLAIN_LAYOUT, type Reading } from '../../../common/reading.ts';
import { readBlocks, SPAN } from '../csv/blocks.ts';
import { rawRecord } from '../csv/parse.ts';
import { FLAW, MAX_RECORD_BYTES } from '../csv/scanner.ts';
import { byteOrderMarkOf } from '../encoding/detect.ts';
import { openInput, readAt } from '../input.ts';
import { type Block, type InputRecord, type KeptReject, MAX_COLUMNS, type Reader, REJECT_COLUMNS } from '../records.ts';
import { decodeStrictly, encodeLoosely } from '../text.ts';

interface EntityJson {
  readonly key?: { readonly partitionId?: object; readonly path?: readonly { readonly kind?: unknown }[] };
  readonly properties?: Readonly<Record<string, unknown>>;
}

const isObject = (json: unknown): boolean => typeof json === 'object' && json !== null && !Array.isArray(json);

/** A number that JavaScript would change keeps its text, which Datastore's JSON allows in its place. */
function parseExactly(line: string): unknown {
  if (!/:\s*(?:-0(?:\.0+)?\s*[,}]|-?\d{16,}\s*[,}])/.test(line)) return JSON.parse(line);
  return JSON.parse(line, (_, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && (Object.is(value, -0) || Math.abs(value) > Number.MAX_SAFE_INTEGER)
      ? context!.source
      : value,
  );
}

function entityIn(block: Block, record: number, { encoding }: Layout): EntityJson | Problem | null {
  if (block.spans[record * SPAN + 2] === FLAW.oversized) return { code: 'recordTooLong', limit: MAX_RECORD_BYTES };
  const line = decodeStrictly(rawRecord(block, record), encoding);
  if (line === undefined) return { code: 'badBytes', encoding };
  if (line.trim() === '' || line.startsWith(`{"${REJECT_COLUMNS[0]}"`)) return null;
  try {
    const { key, properties = {}, ...others } = parseExactly(line) as EntityJson;
    const isEntity =
      Object.keys(others).length === 0 && isObject(properties) && (key === undefined || Array.isArray(key.path));
    return isEntity ? ({ key, properties } as EntityJson) : { code: 'notAnEntity' };
  } catch {
    return { code: 'notAnEntity' };
  }
}

const partitionText = (partition: object | undefined): string =>
  ['projectId', 'databaseId', 'namespaceId']
    .map((field) => (partition as Record<string, string> | undefined)?.[field] ?? '')
    .join('/');

function* parse(block: Block, layout: Layout): Generator<InputRecord> {
  const places = new Map(layout.columns.map((name, place) => [name, place]));
  for (let record = 0; record < block.lines.length; record++) {
    const entity = entityIn(block, record, layout);
    if (entity === null || 'code' in entity) {
      yield entity;
      continue;
    }
    // Keys that point into the entity's own partition lose it, and so follow the data to where it is uploaded.
    const home = partitionText(entity.key?.partitionId);
    const leavingHome = (field: string, value: unknown): unknown =>
      field === 'partitionId' &&
      isObject(value) &&
      !Object.values(value as object).some(isObject) &&
      partitionText(value as object) === home &&
      !Object.keys(value as object).some((name) => name.endsWith('Value'))
        ? undefined
        : value;
    const cells = Array<string>(layout.columns.length).fill('');
    cells[0] = entity.key ? JSON.stringify({ keyValue: { path: entity.key.path } }) : '';
    let problem: Problem | undefined;
    try {
      for (const [name, value] of Object.entries(entity.properties!)) {
        const text = JSON.stringify(value);
        if (name === KEY_COLUMN || !/^\{"(?:[a-zA-Z]+Value|meaning|excludeFromIndexes|valueType)":/.test(text))
          problem = { code: 'notTypedJson', field: name };
        else cells[places.get(name) ?? 0] = text.includes('"partitionId"') ? JSON.stringify(value, leavingHome) : text;
      }
    } catch {
      problem = { code: 'notAnEntity' };
    }
    yield problem ?? cells;
  }
}

/** The notes are a line of their own above each record, so that the record stays as it was. */
async function* rejectsFile({ encoding }: Layout, rejects: AsyncIterable<KeptReject>): AsyncGenerator<Uint8Array> {
  if (encoding !== 'utf-8') yield encodeLoosely('\ufeff', encoding);
  for await (const { line, column, reason, raw } of rejects) {
    const notes = Object.fromEntries([line, column, reason].map((note, at) => [REJECT_COLUMNS[at]!, note]));
    yield Buffer.concat([encodeLoosely(`${JSON.stringify(notes)}\n`, encoding), raw, encodeLoosely('\n', encoding)]);
  }
}

export const entitiesReader: Reader = { blocks: readBlocks, parse, raw: rawRecord, rejectsFile };

/** The columns and kinds are those of the whole file, unless `headOnly`. */
export async function detectEntities(file: string, reading: Reading, headOnly: boolean): Promise<Detection> {
  await using input = await openInput(file);
  const mark = byteOrderMarkOf(await readAt(input, 0, 4));
  const lines: Layout = {
    ...PLAIN_LAYOUT,
    format: 'entities',
    encoding: mark?.encoding ?? 'utf-8',
    bom: mark !== undefined,
    dataStart: { offset: mark?.bytes.length ?? 0, line: 1 },
  };
  const columns = new Set([KEY_COLUMN, ...(reading.optionalColumns ?? [])]);
  const kinds = new Set<string>();
  for await (const block of readBlocks(file, lines)) {
    for (let record = 0; record < block.lines.length; record++) {
      const entity = entityIn(block, record, lines);
      if (entity === null || 'code' in entity) continue;
      const kind = entity.key?.path?.at(-1)?.kind;
      if (typeof kind === 'string') kinds.add(kind);
      for (const name of Object.keys(entity.properties!)) columns.add(name);
    }
    if (columns.size > MAX_COLUMNS) throw new Failure({ code: 'tooManyColumns', limit: MAX_COLUMNS });
    if (headOnly) break;
  }
  return {
    layout: { ...lines, columns: [...columns], kinds: [...kinds] },
    doubt: undefined,
    readings: [],
    firstRows: [],
  };
}
