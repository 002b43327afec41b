import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Reading } from '../../common/reading.ts';
import { xlsxReader } from '../../main/formats/xlsx/reader.ts';
import { fileOf, scratch } from './files.ts';
import { lacking } from './needs.ts';
import { zipOf } from './zip.ts';

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

interface Extras {
  /** The content of each shared string's element. */
  strings?: string[];
  /** Of styles 1, 2 and so on: a built-in format's number, or a code. */
  formats?: (number | string)[];
  /** Elements of the workbook's own part. */
  settings?: string;
  hidden?: string[];
}

/** A row of strings and numbers. A string that starts with "<c" is a cell's XML. */
export const row = (...cells: (string | number)[]) =>
  `<row>${cells
    .map((cell) => {
      if (typeof cell === 'number') return `<c><v>${cell}</v></c>`;
      return cell.startsWith('<c') ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`;
    })
    .join('')}</row>`;

/** A workbook from the XML of each sheet's rows. It shares no code with the product's writer. */
export async function workbookOf(sheets: Record<string, string>, extras: Extras = {}, name = 'Item.xlsx') {
  const { strings = [], formats = [], settings = '', hidden = [] } = extras;
  const relation = (type: string, target: string, id = type) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const names = Object.keys(sheets);
  const listed = names.map(
    (each, at) => `<sheet name="${each}" r:id="s${at}"${hidden.includes(each) ? ' state="hidden"' : ''}/>`,
  );
  const codes = formats.map((code, at) =>
    typeof code === 'string' ? `<numFmt numFmtId="${200 + at}" formatCode='${code}'/>` : '',
  );
  const styles = formats.map((code, at) => `<xf numFmtId="${typeof code === 'string' ? 200 + at : code}"/>`);
  const parts = {
    '[Content_Types].xml': '<Types/>',
    '_rels/.rels': `<Relationships>${relation('officeDocument', 'xl/workbook.xml')}</Relationships>`,
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONS}">${settings}<sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, at) => relation('worksheet', `/xl/s${at}.xml`, `s${at}`)).join('')}${relation('styles', 'styles.xml')}${relation('sharedStrings', 'strings.xml')}</Relationships>`,
    'xl/strings.xml': `<sst>${strings.map((each) => `<si>${each}</si>`).join('')}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/>${styles.join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((each, at) => [
        `xl/s${at}.xml`,
        `<x:worksheet><x:sheetData>${sheets[each]}</x:sheetData></x:worksheet>`,
      ]),
    ),
  };
  return fileOf(await zipOf(parts), name);
}

export async function readWorkbook(file: string, reading: Reading = {}) {
  const source = await xlsxReader.open(file, reading, false);
  const records = (await Array.fromAsync(source.batches)).flatMap(({ rows }) => rows);
  const rows = records.map(({ content }) => (content && 'cells' in content ? content.cells : content));
  return { source, records, rows, columns: source.columns, doubt: source.doubt };
}

export const lacksLibreOffice = () => lacking('LibreOffice', !spawnSync('soffice', ['--version']).error);

function libreOffice(...args: string[]) {
  const profile = `-env:UserInstallation=${pathToFileURL(scratch('libreoffice')).href}`;
  execFileSync('soffice', [profile, '--headless', ...args], { stdio: 'pipe', timeout: 120_000 });
}

/** Opens the workbook in LibreOffice, types into the cells that `typed` names, and saves it. */
export function editInLibreOffice(file: string, typed: Record<string, string> = {}) {
  const module = 'libreoffice/user/basic/Standard/Module1.xba';
  if (!fs.existsSync(scratch(module))) libreOffice('--terminate_after_init');
  const typing = Object.entries(typed).map(
    ([cell, text]) => `book.Sheets(0).getCellRangeByName("${cell}").FormulaLocal = "${text.replaceAll('"', '""')}"`,
  );
  const macro = `Sub Main
    Dim hidden As New com.sun.star.beans.PropertyValue
    hidden.Name = "Hidden"
    hidden.Value = True
    book = StarDesktop.loadComponentFromURL("${pathToFileURL(file).href}", "_blank", 0, Array(hidden))
    ${typing.join('\n')}
    book.store()
    book.close(True)
  End Sub`;
  const namespace = 'xmlns:script="http://openoffice.org/2000/script"';
  fileOf(
    `<script:module ${namespace} script:name="Module1" script:language="StarBasic">${macro}</script:module>`,
    module,
  );
  const before = fs.readFileSync(file);
  libreOffice('macro:///Standard.Module1.Main');
  if (before.equals(fs.readFileSync(file))) throw new Error('LibreOffice did not save the workbook');
  return file;
}
