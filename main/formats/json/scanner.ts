// JSON's grammar, over text in memory. JSON.parse would round numbers, drop repeated names and hide where a value ends.
import { excerpt, type Problem } from '../../../common/problems.ts';
import { MAX_DEPTH } from '../documents/input.ts';
import { SORT } from '../records.ts';

export const CHAR = {
  quote: 0x22,
  comma: 0x2c,
  colon: 0x3a,
  openArray: 0x5b,
  backslash: 0x5c,
  closeArray: 0x5d,
  openObject: 0x7b,
  closeObject: 0x7d,
} as const;

/** Python and others write NaN and Infinity, though JSON has neither. */
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity/y;

const isNotFinite = (scalar: string): boolean => scalar === 'NaN' || scalar === 'Infinity' || scalar === '-Infinity';

/** The text cannot go on as it does at `at`, which is its length if it only stops too soon. */
export class BadJson extends Error {
  readonly at: number;
  readonly isTooDeep: boolean;

  constructor(at: number, isTooDeep = false) {
    super();
    this.at = at;
    this.isTooDeep = isTooDeep;
  }
}

export interface Members {
  readonly names: string[];
  readonly cells: string[];
  sorts: string;
}

export class Scanner {
  text = '';
  at = 0;
  /** Whether the file ends where `text` does. */
  isFinal = false;
  /** What is wrong with a value whose end can still be found. */
  flaw: Problem | undefined;
  /** The nested value being read, without its white space, as far as `#keptTo`. */
  #kept = '';
  #keptTo = 0;

  /** Passes over white space, and gives the next character's code, or -1 at the end. */
  peek(): number {
    const { text } = this;
    for (let { at } = this; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x20 || (code !== 0x20 && code !== 0x0a && code !== 0x0d && code !== 0x09)) {
        this.at = at;
        return code;
      }
    }
    this.at = text.length;
    return -1;
  }

  take(code: number): void {
    if (this.peek() !== code) throw new BadJson(this.at);
    this.at++;
  }

  string(): string {
    this.take(CHAR.quote);
    const { text, at: start } = this;
    let isPlain = true;
    for (let at = start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === CHAR.quote) {
        this.at = at + 1;
        return isPlain ? text.slice(start, at) : this.#unescaped(text.slice(start - 1, at + 1));
      }
      if (code === CHAR.backslash) {
        isPlain = false;
        if (text.charCodeAt(at + 1) >= 0x20) at++;
      } else if (code < 0x20) {
        if (code === 0x0a || code === 0x0d) throw new BadJson(at);
        isPlain = false;
      }
    }
    throw new BadJson(text.length);
  }

  #unescaped(quoted: string): string {
    try {
      const value = JSON.parse(quoted) as string;
      if (!value.isWellFormed()) this.flaw ??= { code: 'brokenCharacter' };
      return value;
    } catch {
      this.flaw ??= { code: 'jsonBadString', value: excerpt(quoted) };
      return quoted;
    }
  }

  /** A number, true, false or null, as it is spelled. */
  scalar(): string {
    const { text, at } = this;
    SCALAR.lastIndex = at;
    if (!SCALAR.test(text)) throw new BadJson(at);
    this.at = SCALAR.lastIndex;
    // "1e+" may be all that has been read of "1e+5".
    if (this.at + 3 > text.length && !this.isFinal) throw new BadJson(text.length);
    return text.slice(at, this.at);
  }

  /** An object, as cells. Its names are not checked for repeats. */
  members(): Members {
    const members: Members = { names: [], cells: [], sorts: '' };
    this.take(CHAR.openObject);
    while (this.peek() !== CHAR.closeObject) {
      if (members.names.length > 0) this.take(CHAR.comma);
      members.names.push(this.string());
      this.take(CHAR.colon);
      const first = this.peek();
      const cell = first === CHAR.quote ? this.string() : this.literal();
      if (first === CHAR.quote) members.sorts += SORT.text;
      else if (cell === 'null') members.sorts += SORT.null;
      else members.sorts += isNotFinite(cell) ? SORT.loose : SORT.literal;
      members.cells.push(first !== CHAR.quote && cell === 'null' ? '' : cell);
    }
    this.at++;
    return members;
  }

  /** Any value as JSON, the same however the file is indented. */
  literal(): string {
    this.peek();
    this.#kept = '';
    this.#keptTo = this.at;
    this.#value(1);
    return this.#kept + this.text.slice(this.#keptTo, this.at);
  }

  #peekDroppingSpace(): number {
    const { at } = this;
    const code = this.peek();
    if (this.at > at) {
      this.#kept += this.text.slice(this.#keptTo, at);
      this.#keptTo = this.at;
    }
    return code;
  }

  #value(depth: number): void {
    const first = this.#peekDroppingSpace();
    if (first === CHAR.quote) this.string();
    else if (first === CHAR.openArray) this.#container(depth, CHAR.closeArray, undefined);
    else if (first === CHAR.openObject) this.#container(depth, CHAR.closeObject, new Set());
    else {
      const value = this.scalar();
      // A nested value is handed on as JSON, which has no way to spell these.
      if (depth > 1 && isNotFinite(value)) this.flaw ??= { code: 'jsonNotFinite', value };
    }
  }

  #container(depth: number, close: number, names: Set<string> | undefined): void {
    if (depth >= MAX_DEPTH) throw new BadJson(this.at, true);
    this.at++;
    for (let isFirst = true; this.#peekDroppingSpace() !== close; isFirst = false) {
      if (!isFirst) this.take(CHAR.comma);
      if (names) {
        this.#peekDroppingSpace();
        const name = this.string();
        if (names.size === names.add(name).size) this.flaw ??= { code: 'jsonRepeatedName', name: excerpt(name) };
        this.#peekDroppingSpace();
        this.take(CHAR.colon);
      }
      this.#value(depth + 1);
    }
    this.at++;
  }
}
