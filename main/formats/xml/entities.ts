// Entities that a file declares as plain text. Any other, such as one that names a file or an address, stays unknown.
import { Failure } from '../../../common/problems.ts';
import { escapeAttribute, UNFIT } from './names.ts';

const MAX_ENTITY_LENGTH = 10_000;
const FREE_EXPANSION = 1_000_000;
/** Entities may add this many characters for each that has been read. */
const MAX_GROWTH = 10;
const DECLARATION = /<!--[^]*?(?:-->|$)|<!ENTITY\s+([^\s%"'<]+)\s+(?:"([^"<%]*)"|'([^'<%]*)')\s*>/g;

function characterAt(digits: string): string | undefined {
  const code = Number(digits.replace(/^x/, '0x'));
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : '\0';
  return UNFIT.test(character) || !character.isWellFormed() ? undefined : character;
}

/** Adds the entities of a DOCTYPE to those `known`, and returns declarations that mean the same. */
export function declareEntities(doctype: string, known: Record<string, string>, charactersRead: () => number): string {
  let expanded = 0;
  let declarations = '';
  for (const [, name, double, single] of doctype.matchAll(DECLARATION)) {
    if (name === undefined || name in known) continue;
    let isPlain = true;
    const meaning = (text: string | undefined): string => {
      isPlain &&= text !== undefined;
      return text ?? '';
    };
    const spelled = (_: string, digits: string): string => meaning(characterAt(digits));
    // Character references are replaced once where an entity is declared, and again where it is used.
    const declared = (double ?? single!).replace(/&#(\w+);/g, spelled);
    const value = declared.replace(/&(#?)([^\s&;]+);/g, (whole, hash: string, word: string) =>
      hash ? spelled(whole, word) : meaning(known[word]),
    );
    if (value.length > MAX_ENTITY_LENGTH) throw new Failure({ code: 'xmlEntitiesTooLarge' });
    if (!isPlain || declared.includes('<')) continue;
    declarations += `<!ENTITY ${name} "${escapeAttribute(value).replaceAll('%', '&#37;')}">`;
    Object.defineProperty(known, name, {
      get() {
        expanded += value.length;
        if (expanded > FREE_EXPANSION + MAX_GROWTH * charactersRead())
          throw new Failure({ code: 'xmlEntitiesTooLarge' });
        return value;
      },
    });
  }
  return declarations;
}
