import type { Int64 } from '../../../common/int64.ts';
import { Failure } from '../../../common/problems.ts';
import type { DecimalMark } from '../../../common/reading.ts';

const PATTERN = /^([^#0]*?)([#,]*)([0,]{0,21}0|#)(?:\.(0{0,20})(#{0,20}))?([^#0]*)$/;

export const isNumberFormat = (pattern: string): boolean => PATTERN.test(pattern);

/** A spreadsheet's pattern, such as `#,##0.00`, `0000` or `0.#%`. A half is rounded away from zero, as there. */
export function compileNumberFormat(pattern: string, mark: DecimalMark = 'point'): (number: Int64) => string {
  const match = PATTERN.exec(pattern);
  if (!match) throw new Failure({ code: 'badOutputFormat', pattern });
  const [, prefix = '', optional = '', whole = '', fixed = '', further = '', suffix = ''] = match;
  const format = new Intl.NumberFormat(mark === 'comma' ? 'de' : 'en', {
    style: (prefix + suffix).includes('%') ? 'percent' : 'decimal',
    useGrouping: (optional + whole).includes(','),
    minimumIntegerDigits: whole.replaceAll(',', '').length,
    minimumFractionDigits: fixed.length,
    maximumFractionDigits: fixed.length + further.length,
    signDisplay: 'negative',
  });
  return (number) => {
    if (typeof number === 'number' && !Number.isFinite(number)) return String(number);
    // As text, 1.005 is rounded as it is written and not as the double just below it.
    const text = format.format(`${number}` as `${number}`);
    return `${text.startsWith('-') ? '-' : ''}${prefix}${text.replace(/[^\d.,]/g, '')}${suffix}`;
  };
}
