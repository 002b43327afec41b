// Sorts the parser's errors, which it gives only as English text.
import type { Problem } from '../../../common/problems.ts';
import { spellUnits } from '../documents/output.ts';

/** White space before the declaration, as when it is pasted, and "]]>" in text leave no doubt of the meaning. */
export const isHarmless = (detail: string): boolean =>
  /^(?:an XML declaration must be at the start|the string "\]\]>" is disallowed|malformed comment)/.test(detail);

/** An error that leaves the elements as they were meant, and so costs one record. `before` is the text up to it. */
export function flawOf(detail: string, before: string, line: number): Problem | undefined {
  const reference = /&[^\s&<>"']*;$/.exec(before)?.[0];
  if (reference && detail === 'undefined entity.') return { code: 'xmlUnknownEntity', name: reference };
  if (reference && detail === 'malformed character entity.') return { code: 'xmlBadCharacter', name: reference, line };
  // A "<" is disallowed only in an attribute, whose quote may never close.
  if (detail === 'disallowed character.' && !before.endsWith('<'))
    return { code: 'xmlBadCharacter', name: spellUnits(before.slice(-1), (digits) => `U+${digits}`), line };
  const repeated = /^duplicate attribute: (.*)\.$/.exec(detail)?.[1];
  return repeated === undefined ? undefined : { code: 'xmlRepeatedAttribute', name: repeated };
}

export function breakOf(detail: string, before: string, line: number, position: number): Problem {
  const value = /[^\r\n]*$/.exec(before.slice(-40))![0].trim().toWellFormed();
  if (/close tag|closing tag/.test(detail))
    return { code: 'xmlWrongEndTag', line, value: value.replace(/.*(?=<)/, '') };
  return /one root|outside of root|a root element/.test(detail)
    ? { code: 'xmlOutsideRoot', line }
    : { code: 'xmlBroken', line, position, value };
}

export function bareAmpersandIn(text: string): number | undefined {
  const marks = text.matchAll(
    /<!\[CDATA\[[^]*?(?:\]\]>|$)|<!--[^]*?(?:-->|$)|<\?[^]*?(?:\?>|$)|&(?![^\s&<>"';]+;|[#\w]*$)/g,
  );
  return marks.find(([mark]) => mark === '&')?.index;
}

export const lineEndsIn = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0;
