import type { OutputEncoding } from '../../../common/encodings.ts';
import { encodeLoosely, firstUnencodable } from '../text.ts';

/** Spells each character that the encoding lacks with the format's own escape. */
export function escapeUnencodable(
  text: string,
  encoding: OutputEncoding,
  escape: (character: string) => string,
): string {
  if (encoding.startsWith('utf') || firstUnencodable(text, encoding) === undefined) return text;
  const spellings = new Map<string, string>();
  return text.replace(/[^\0-\x7f]/gu, (character) => {
    if (!spellings.has(character))
      spellings.set(character, firstUnencodable(character, encoding) ? escape(character) : character);
    return spellings.get(character)!;
  });
}

/** The first bytes of a file. UTF-16 and UTF-32 need a mark, which would trouble some readers of UTF-8. */
export const encodeOpening = (text: string, encoding: OutputEncoding): Uint8Array =>
  encodeLoosely(/^utf-(?:16|32)/.test(encoding) ? `\ufeff${text}` : text, encoding);

/** Four hexadecimal digits for each UTF-16 code unit, each spelled by `spell`. */
export const spellUnits = (text: string, spell: (digits: string) => string): string =>
  text.replace(/[^]/g, (unit) => spell(unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')));
