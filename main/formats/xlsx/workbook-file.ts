import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { Written } from '../writers.ts';
import { rowOfCells, SPREADSHEET_NAMESPACE, STYLE, type Style, stylesPart, textCell } from './cell-xml.ts';
import { escapeText } from './escapes.ts';
import { continuedName, MAX_SHEET_ROWS, sheetNameFor } from './limits.ts';

export interface SheetPlan {
  readonly name: string;
  readonly hasHeader: boolean;
  /** `style` is that of the cells that the user adds, and `width` is in characters. */
  readonly columns: readonly { readonly name: string; readonly style: Style; readonly width: number }[];
}

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const MAX_WIDTH = 60;
/** A fixed time makes the same table the same bytes. Level 3 is twice as quick as the usual 6, and nearly as small. */
const ENTRY = { mtime: new Date(2000, 0), forceDosTimestamp: true, compressionLevel: 3 };

function sheetOpening({ columns, hasHeader }: SheetPlan): string {
  const frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const widths = columns.map(({ name, style, width }, at) => {
    const fitted = Math.min(MAX_WIDTH, Math.max(width, Buffer.byteLength(name) + 2));
    return `<col min="${at + 1}" max="${at + 1}" width="${fitted}" style="${STYLE[style]}" customWidth="1"/>`;
  });
  return [
    `${DECLARATION}<worksheet xmlns="${SPREADSHEET_NAMESPACE}">`,
    hasHeader ? `<sheetViews><sheetView workbookViewId="0">${frozen}</sheetView></sheetViews>` : '',
    widths.length > 0 ? `<cols>${widths.join('')}</cols>` : '',
    '<sheetData>',
    hasHeader ? rowOfCells(columns.map(({ name }) => textCell(name, 'heading'))) : '',
  ].join('');
}

const sheetPath = (at: number): string => `worksheets/sheet${at + 1}.xml`;

function relationsPart(targets: readonly (readonly [type: string, target: string])[]): string {
  const items = targets.map(
    ([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${PACKAGE}/relationships">${items.join('')}</Relationships>`;
}

/** Every part but the sheets, whose number is known only once they are written. */
function otherParts(names: readonly string[]): Record<string, string> {
  const sheets = names.map((name, at) => `<sheet name="${escapeText(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`);
  const related = [...names.map((_, at) => ['worksheet', sheetPath(at)] as const), ['styles', 'styles.xml'] as const];
  const types = [['sheet.main', 'workbook.xml'], ...related].map(
    ([type, part]) =>
      `<Override PartName="/xl/${part}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  return {
    'xl/styles.xml': stylesPart(),
    'xl/workbook.xml': `<workbook xmlns="${SPREADSHEET_NAMESPACE}" xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationsPart(related),
    '_rels/.rels': relationsPart([['officeDocument', 'xl/workbook.xml']]),
    '[Content_Types].xml': `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`,
  };
}

async function fill(zip: ZipFile, plan: SheetPlan, runs: AsyncIterator<Written>, signal: AbortSignal): Promise<void> {
  let next = await runs.next();
  async function* sheet(): AsyncGenerator<Uint8Array | string> {
    yield sheetOpening(plan);
    for (let rows = Number(plan.hasHeader); !next.done; next = await runs.next()) {
      rows += next.value.rows;
      if (rows > MAX_SHEET_ROWS && next.value.rows < MAX_SHEET_ROWS) break;
      yield next.value.bytes;
    }
    yield '</sheetData></worksheet>';
  }
  const names: string[] = [];
  do {
    const content = new PassThrough();
    zip.addReadStream(content, `xl/${sheetPath(names.length)}`, ENTRY);
    names.push(names[0] ? continuedName(names[0], names.length + 1) : sheetNameFor(plan.name));
    await pipeline(sheet(), content, { signal });
  } while (!next.done);
  for (const [name, xml] of Object.entries(otherParts(names)))
    zip.addBuffer(Buffer.from(DECLARATION + xml), name, ENTRY);
  zip.end();
}

/** A workbook of the rows. A run that would overfill a sheet starts the next one, below the same header. */
export async function* workbookFile(plan: SheetPlan, runs: AsyncIterable<Written>): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const source = runs[Symbol.asyncIterator]();
  const stop = new AbortController();
  const filling = fill(zip, plan, source, stop.signal).catch((error: Error) => output.destroy(error));
  try {
    yield* output;
  } finally {
    stop.abort();
    await filling;
    await source.return?.();
  }
}
