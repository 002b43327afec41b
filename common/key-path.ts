import { type Int64, int64FromDigits } from './int64.ts';

/** `id` is a name if it is a string, and is absent until Datastore has allocated it. */
export interface PathElement {
  readonly kind: string;
  readonly id: Int64 | string | undefined;
}

export type KeyPath = readonly PathElement[];

const PLAIN_KIND = String.raw`[^\s"()/]+`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const ELEMENT = new RegExp(String.raw`(${PLAIN_KIND}|${QUOTED})\((-?[1-9]\d*|${QUOTED})\)(/?)`, 'y');
const IS_PLAIN_KIND = new RegExp(`^${PLAIN_KIND}$`);

/** Spells a path as `Shelf("s1")/Area(42)`, which keeps names and IDs apart. */
export function formatKeyPath(path: KeyPath): string {
  return path
    .map(({ kind, id }) => {
      const identifier = typeof id === 'string' ? JSON.stringify(id) : (id ?? '…');
      return `${IS_PLAIN_KIND.test(kind) ? kind : JSON.stringify(kind)}(${identifier})`;
    })
    .join('/');
}

export function parseKeyPath(text: string): KeyPath | undefined {
  const path: PathElement[] = [];
  ELEMENT.lastIndex = 0;
  for (let match = ELEMENT.exec(text); match; match = ELEMENT.exec(text)) {
    const [, kindText = '', idText = '', slash] = match;
    const kind = kindText.startsWith('"') ? unquote(kindText) : kindText;
    const id = idText.startsWith('"') ? unquote(idText) : int64FromDigits(idText);
    if (kind === undefined || id === undefined) return undefined;
    path.push({ kind, id });
    if (!slash) return ELEMENT.lastIndex === text.length ? path : undefined;
  }
  return undefined;
}

function unquote(quoted: string): string | undefined {
  try {
    return JSON.parse(quoted) as string;
  } catch {
    return undefined;
  }
}
