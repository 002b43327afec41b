// What a word is. Stored indexes and the snippet in docs/search.md depend on every rule here.

const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
/** Scripts that do not put spaces between words, and Korean, which joins its particles on. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー〆\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(`[${LETTER}&&${UNSPACED}]+|[${LETTER}--${UNSPACED}]+`, 'gv');
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'v');
/** A zero-width space parts words; soft hyphens, joiners and variation selectors do not. */
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}--\u200b]/gv;
/** Sorting marks takes the square of their number, and Unicode's stream-safe form allows 30 in a row. */
const PILED_MARKS = /([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+/gu;
const ACCENTED = /([\p{sc=Latin}\p{sc=Greek}])\p{Mn}+/gu;

/** Far below the limit on an indexed value. A longer word is found by its start, and then compared whole. */
const TERM_CHARACTERS = 64;

/** Removes differences of width, case and accent. Going through upper case makes "ß" and "ss" the same. */
export function fold(text: string): string {
  const bare = text.replace(PILED_MARKS, '$1').normalize('NFKD').replace(INVISIBLE, '').replace(ACCENTED, '$1');
  return bare.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFC');
}

/** A run of Chinese or Japanese is one "word" here, and is matched by any part of it. */
export const wordsOf = (text: string): string[] => [...new Set(fold(text).match(WORD))];

export const isUnspaced = (word: string): boolean => STARTS_UNSPACED.test(word);

/** Where each word is in text that has been folded. */
export const wordPlaces = (folded: string): Iterable<RegExpExecArray> => folded.matchAll(WORD);

/** The terms that an entity with this word is sure to have. */
export function termsToSeek(word: string): string[] {
  if (!isUnspaced(word))
    return [word.length > TERM_CHARACTERS ? Array.from(word).slice(0, TERM_CHARACTERS).join('') : word];
  const characters = Array.from(word);
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

/** The terms that an index holds for the text, in one order on every run. */
export function termsOf(text: string): string[] {
  const terms = new Set<string>();
  for (const word of wordsOf(text)) {
    for (const term of termsToSeek(word)) terms.add(term);
    if (isUnspaced(word)) for (const character of word) terms.add(character);
  }
  return [...terms].toSorted();
}

export function hasAllWords(text: string, sought: readonly string[]): boolean {
  const folded = fold(text);
  const words = new Set(folded.match(WORD));
  return sought.every((word) => (isUnspaced(word) ? folded.includes(word) : words.has(word)));
}
