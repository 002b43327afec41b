import type * as english from '../../en/features/xlsx.ts';
import { number } from '../../format.ts';
import { someNames } from './backups.ts';

export const xlsxProblems: typeof english.xlsxProblems = {
  oldWorkbook: ({ file }) => `${file} 是旧版 .xls 格式，或受密码保护。请将其另存为不带密码的 .xlsx 工作簿。`,
  notAWorkbook: ({ file }) => `${file} 不是 .xlsx 工作簿。请用电子表格软件打开并另存为 .xlsx，或选择它的实际格式。`,
  workbookDamaged: ({ file, part, row }) =>
    `${file} 的 ${part} 部分${row > 0 ? `在第 ${number(row)} 行之后` : ''}已损坏。请用电子表格软件打开后重新保存。`,
  sheetDoubt: ({ file, choices }) => `${file} 中有多个工作表包含数据：${someNames(choices)}。请选择要读取的工作表。`,
  noSuchSheet: ({ file, sheet, choices }) => `${file} 中没有工作表“${sheet}”，只有${someNames(choices)}。`,
  sheetsDiffer: ({ sheet, first }) =>
    `工作表“${sheet}”是“${first}”的续表，但表头不同。请使两者的列保持一致，或重命名其中一个。`,
  cellError: ({ cell, value }) => `单元格 ${cell} 中是错误 ${value}，而不是值。请更正或清空该单元格。`,
  formulaUnworked: ({ cell }) => `单元格 ${cell} 中的公式从未计算过。请用电子表格软件打开工作簿，重新计算后保存。`,
};

export const xlsx: typeof english.xlsx = {};
