import type { KeyPath } from '../../common/key-path.ts';

const ID_MARK = '\x01';
const NAME_MARK = '\x02';

/** Ends text so that it sorts before anything longer, whatever characters it holds. */
const terminated = (text: string): string => `${text.replaceAll('\0', '\0\x02')}\0\x01`;

/** Text that identifies a path, and whose UTF-8 bytes sort as Datastore sorts keys: IDs first, then names. */
export function sortableKey(path: KeyPath): string {
  let text = '';
  for (const { kind, id = 0 } of path) {
    text += terminated(kind);
    text +=
      typeof id === 'string'
        ? NAME_MARK + terminated(id)
        : ID_MARK + (BigInt(id) + 2n ** 63n).toString(16).padStart(16, '0');
  }
  return text;
}
