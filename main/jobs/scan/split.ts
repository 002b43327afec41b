import { toInt64 } from '../../../common/int64.ts';
import type { KeyPath } from '../../../common/key-path.ts';
import { sortableKey } from '../../datastore/key-order.ts';

const ID_DIGITS = 19;
const MAX_STEPS_PER_PLACE = 10;
const MAX_PLACES = 40;
/** One emulator sorts these by UTF-16 units and the other by bytes, so a range must not begin or end on one. */
const SORTS_TWO_WAYS = /[\ud800-\uffff]/;

const compare = (a: KeyPath, b: KeyPath): number =>
  Buffer.compare(Buffer.from(sortableKey(a)), Buffer.from(sortableKey(b)));

export function evenlySpaced<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return Array.from({ length: count }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / count)]!);
}

/** Up to `count` of the candidates that lie inside a range, in order. */
export function splitPointsAmong(
  candidates: readonly KeyPath[],
  after: KeyPath,
  upTo: KeyPath | undefined,
  count: number,
): KeyPath[] {
  const usable = candidates.filter(
    (path) => !SORTS_TWO_WAYS.test(sortableKey(path)) && compare(path, after) > 0 && (!upTo || compare(path, upTo) < 0),
  );
  const sorted = usable.toSorted(compare);
  return evenlySpaced(
    sorted.filter((path, at) => at === 0 || compare(path, sorted[at - 1]!) !== 0),
    count,
  );
}

/**
 * Guesses at keys beyond a page, from the page alone: Datastore cannot be asked for a kind's last key without an index.
 * After P0000…P0299 it tries P1, P2 … and Q, R …, in the characters that the page uses. A wrong guess makes an empty
 * range, which costs one read; a right one makes a range that is split again in its turn.
 */
export function guessKeysAfter(page: readonly KeyPath[]): KeyPath[] {
  const first = page[0]!;
  const last = page.at(-1)!;
  const differsAt = last.findIndex(({ kind, id }, depth) => kind !== first[depth]?.kind || id !== first[depth].id);
  return last.slice(0, differsAt + 1).flatMap(({ kind, id }, depth) => {
    const isName = typeof id === 'string';
    const spell = (each: typeof id): string => (isName ? String(each) : String(each).padStart(ID_DIGITS, '0'));
    const text = spell(id);
    if (!isName && text.includes('-')) return [];
    const peers = page.flatMap((path) =>
      path[depth]?.kind === kind && (typeof path[depth].id === 'string') === isName ? [spell(path[depth].id)] : [],
    );
    const alphabet = [...new Set(`${peers.join('')}0123456789`.split(''))].toSorted();
    let shared = 0;
    while (shared < Math.min(text.length - 1, MAX_PLACES) && text[shared] === peers[0]![shared]) shared++;

    return Array.from({ length: shared + 1 }, (_, place) => place).flatMap((place) => {
      // A page that already spans this place is followed by steps of its own size and no smaller.
      const later = alphabet.filter(
        (character) => character > text[place]! && /\d/.test(character) === /\d/.test(text[place]!),
      );
      const steps = evenlySpaced(later, place === shared ? 2 : MAX_STEPS_PER_PLACE).map(
        (character) => text.slice(0, place) + character,
      );
      const ids = isName
        ? steps.filter((name) => !name.startsWith('__'))
        : steps
            .map((digits) => BigInt(digits.padEnd(ID_DIGITS, '0')))
            .filter((value) => value < 2n ** 63n)
            .map(toInt64);
      return ids.map((guess): KeyPath => [...last.slice(0, depth), { kind, id: guess }]);
    });
  });
}
