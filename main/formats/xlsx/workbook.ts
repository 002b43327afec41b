import { Failure } from '../../../common/problems.ts';
import { membersOf, type ZipMember } from '../compression/zip.ts';
import { openInput, readAt } from '../input.ts';
import type { Epoch } from './dates.ts';
import { unescapeText } from './escapes.ts';
import { builtInFormat, formatOfCode, type NumberFormat } from './number-formats.ts';
import { isOn, localName, Package, parseWholePart } from './parts.ts';

/** The container of Excel 97's workbooks, in which later versions also wrap one that has a password. */
const COMPOUND_FILE = '\xd0\xcf\x11\xe0';

export interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  readonly part: ZipMember;
}

export interface Workbook {
  readonly file: string;
  /** Those that hold cells, and not only a chart. */
  readonly sheets: readonly Sheet[];
  readonly strings: ZipMember | undefined;
  /** By the number of a cell's style. */
  readonly formats: readonly NumberFormat[];
  readonly epoch: Epoch;
  /** Set by programs that write formulas without working them out, and give each the value 0. */
  readonly awaitsCalculation: boolean;
}

export async function openWorkbook(file: string): Promise<Workbook> {
  await using input = await openInput(file);
  const opening = (await readAt(input, 0, 4)).toString('latin1');
  if (opening === '') throw new Failure({ code: 'emptyFile', file });
  if (opening === COMPOUND_FILE) throw new Failure({ code: 'oldWorkbook', file });
  const parts = new Package(file, opening.startsWith('PK') ? await membersOf(file) : []);
  const roots = parts.has('_rels/.rels') ? await parts.relationsOf('') : [];
  const main = roots.find(({ type }) => type === 'officeDocument')?.target;
  if (!main?.endsWith('.xml')) throw new Failure({ code: 'notAWorkbook', file });

  const relations = await parts.relationsOf(main);
  const byId = new Map(relations.map((relation) => [relation.id, relation]));
  const sheets: Sheet[] = [];
  let epoch: Epoch = 'excel';
  let awaitsCalculation = false;
  await parseWholePart(file, parts.part(main), {
    open(element, attributes) {
      if (element === 'fileVersion' && attributes.appName === 'Calc') epoch = 'libreoffice';
      if (element === 'workbookPr' && isOn(attributes.date1904)) epoch = '1904';
      if (element === 'calcPr') awaitsCalculation = isOn(attributes.fullCalcOnLoad);
      if (element !== 'sheet') return;
      const { name = '', state = 'visible' } = attributes;
      const [, id = ''] = Object.entries(attributes).find(([each]) => localName(each) === 'id') ?? [];
      const relation = byId.get(id);
      if (!relation && state === 'visible') throw new Error('A sheet has no part');
      if (relation?.type === 'worksheet')
        sheets.push({ name: unescapeText(name), isHidden: state !== 'visible', part: parts.part(relation.target) });
    },
  });
  if (sheets.length === 0) throw new Failure({ code: 'notAWorkbook', file });

  // Some programs name a table of strings that they then have no need to write.
  const [strings, styles] = ['sharedStrings', 'styles'].map((type) => relations.find((each) => each.type === type));
  return {
    file,
    sheets,
    strings: strings && parts.has(strings.target) ? parts.part(strings.target) : undefined,
    formats: styles ? await formatsIn(file, parts.part(styles.target)) : [],
    epoch,
    awaitsCalculation,
  };
}

async function formatsIn(file: string, styles: ZipMember): Promise<NumberFormat[]> {
  const known = new Map<number, NumberFormat>();
  const ids: number[] = [];
  let list: string | undefined;
  await parseWholePart(file, styles, {
    open(element, { numFmtId = '0', formatCode = '' }) {
      if (element === 'numFmts' || element === 'cellXfs') list = element;
      // Excel allows a code 255 characters.
      if (list === 'numFmts' && element === 'numFmt')
        known.set(Number(numFmtId), formatOfCode(formatCode.slice(0, 255)));
      if (list === 'cellXfs' && element === 'xf') ids.push(Number(numFmtId));
    },
    close(element) {
      if (element === list) list = undefined;
    },
  });
  return ids.map((id) => known.get(id) ?? known.set(id, builtInFormat(id)).get(id)!);
}
