import { number } from '../../format.ts';
import { someNames } from './backups.ts';

type File = { file: string };
type Cell = { cell: string };
type Choices = { choices: readonly string[] };

export const xlsxProblems = {
  oldWorkbook: ({ file }: File) =>
    `${file} is in the old .xls format, or is protected by a password. Save it as an .xlsx workbook with no password.`,
  notAWorkbook: ({ file }: File) =>
    `${file} is not an .xlsx workbook. Open it in a spreadsheet and save it as one, or choose its real format.`,
  workbookDamaged: ({ file, part, row }: File & { part: string; row: number }) =>
    `${file} is damaged in its part ${part}${row > 0 ? `, after row ${number(row)}` : ''}. Open it in a spreadsheet and save it again.`,
  sheetDoubt: ({ file, choices }: File & Choices) =>
    `${file} has several sheets with data: ${someNames(choices)}. Choose the one to read.`,
  noSuchSheet: ({ file, sheet, choices }: File & Choices & { sheet: string }) =>
    `${file} has no sheet "${sheet}". It has ${someNames(choices)}.`,
  sheetsDiffer: ({ sheet, first }: { sheet: string; first: string }) =>
    `The sheet "${sheet}" goes on from "${first}", but its header is not the same. Give both the same columns, or rename one.`,
  cellError: ({ cell, value }: Cell & { value: string }) =>
    `Cell ${cell} holds the error ${value} in place of a value. Correct it or clear it.`,
  formulaUnworked: ({ cell }: Cell) =>
    `The formula in cell ${cell} has never been calculated. Open the workbook in a spreadsheet, recalculate it and save it.`,
};

export const xlsx = {};
