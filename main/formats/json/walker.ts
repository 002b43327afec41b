// Walks through what surrounds the records, one value at a time, so that only a record need fit in memory.
import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import { MAX_DEPTH, MAX_RECORD_LENGTH } from '../documents/input.ts';
import { SORT } from '../records.ts';
import type { Feed } from './feed.ts';
import { EVERY_MEMBER, type Outline } from './outline.ts';
import { BadJson, CHAR, type Members, type Scanner } from './scanner.ts';

/** Holds the name of each record that is a member of an object. */
export const NAME_COLUMN = '_key';
const OFF_PATH = -1;
/** As against a line such as "[INFO] started". */
const ARRAY = /^\[(?![A-Z])/;
/** An error this near the end of the text may be only a word that is not all there yet. */
const LONGEST_WORD = '-Infinity'.length;

export interface Found {
  readonly line: number;
  readonly raw: string;
  readonly content: Members | Problem | null;
}

interface Level {
  readonly isArray: boolean;
  /** How many steps of the path lead here. */
  readonly matched: number;
  readonly outline: Outline | undefined;
  size: number;
  objects: number;
}

export class Walker {
  /** Values that have begun at the top of the file. */
  topValues = 0;
  isPathFound = false;
  /** Whether the records stand one after another, with nothing around them. */
  isSequence = false;
  readonly #feed: Feed;
  readonly #scanner: Scanner;
  readonly #steps: readonly string[] | undefined;
  readonly #outline: Outline;
  readonly #levels: Level[] = [];
  #isInLongLine = false;

  /** Without `steps` nothing is a record, and only the outline is made. */
  constructor(feed: Feed, steps: readonly string[] | undefined, outline: Outline) {
    this.#feed = feed;
    this.#scanner = feed.scanner;
    this.#steps = steps;
    this.#outline = outline;
  }

  get isAtTop(): boolean {
    return this.#levels.length === 0;
  }

  /** Takes one step, which gives a record or nothing. */
  next(): Found | 'needsText' | 'ended' | undefined {
    const scanner = this.#scanner;
    if (this.#isInLongLine) {
      const end = scanner.text.indexOf(this.#feed.lineEnd, scanner.at);
      this.#isInLongLine = end < 0;
      scanner.at = end < 0 ? scanner.text.length : end;
    }
    if (scanner.peek() < 0) {
      if (!scanner.isFinal) return 'needsText';
      if (this.isAtTop) return 'ended';
    }
    const start = scanner.at;
    try {
      return this.isAtTop ? this.#atTop() : this.#inside(this.#levels.at(-1)!);
    } catch (error) {
      if (!(error instanceof BadJson)) throw error;
      scanner.at = start;
      return this.#recover(error);
    }
  }

  #atTop(): Found | undefined {
    const scanner = this.#scanner;
    const first = scanner.peek();
    // Commas and RFC 7464's separator may part the records, and DOS ends a file with Ctrl-Z.
    if (first === CHAR.comma || first === 0x1e || first === 0x1a) {
      scanner.at++;
      return undefined;
    }
    if (this.#steps?.length === 0 && this.topValues === 0)
      this.isSequence ||= !ARRAY.test(scanner.text.slice(scanner.at, scanner.at + 200));
    if (!this.isSequence && first !== CHAR.openArray && first !== CHAR.openObject) throw new BadJson(scanner.at);
    // On a line of its own, "12 apples" is one mistake and not two.
    if (this.isSequence && first !== CHAR.openObject) {
      const start = scanner.at;
      scanner.literal();
      if (!/^[ \t]*[\r\n]/.test(scanner.text.slice(scanner.at, scanner.at + 80))) throw new BadJson(scanner.at);
      scanner.at = start;
    }
    const found = this.isSequence ? this.#record(scanner.at) : this.#value(this.#steps ? 0 : OFF_PATH, this.#outline);
    this.topValues++;
    return found;
  }

  #inside(level: Level): Found | undefined {
    const scanner = this.#scanner;
    const close = level.isArray ? CHAR.closeArray : CHAR.closeObject;
    if (level.size > 0 && scanner.peek() !== close) scanner.take(CHAR.comma);
    // A comma is often left behind when the last record is deleted by hand.
    if (scanner.peek() === close) {
      scanner.at++;
      return void this.#levels.pop();
    }

    const start = scanner.at;
    const name = level.isArray ? undefined : scanner.string();
    if (name !== undefined) scanner.take(CHAR.colon);
    const isObject = scanner.peek() === CHAR.openObject;
    const step = this.#steps?.[level.matched];
    let found: Found | undefined;
    if (name === undefined) {
      found = level.matched === this.#steps?.length ? this.#record(start) : this.#value(level.matched, undefined);
    } else if (step === EVERY_MEMBER && level.matched + 1 === this.#steps!.length) {
      found = this.#record(start, name);
    } else {
      const matched = step === name || step === EVERY_MEMBER ? level.matched + 1 : OFF_PATH;
      found = this.#value(matched, level.outline?.member(name));
    }

    level.size++;
    if (isObject) level.objects++;
    // The outline's first part is made twice: to propose the path, and then with the rest.
    if (level.outline && level.size > level.outline.size) {
      level.outline.size = level.size;
      level.outline.objects = level.objects;
    }
    return found;
  }

  #value(matched: number, outline: Outline | undefined): Found | undefined {
    const scanner = this.#scanner;
    const first = scanner.peek();
    const isArray = first === CHAR.openArray;
    const ahead = matched === OFF_PATH ? undefined : this.#steps!.length - matched;
    if (ahead === 0 || (ahead === 1 && this.#steps!.at(-1) === EVERY_MEMBER)) this.isPathFound = true;
    if (ahead === 0 && !isArray) return this.#record(scanner.at);
    if (!isArray && first !== CHAR.openObject) return void scanner.literal();
    if (this.#levels.length >= MAX_DEPTH) throw new BadJson(scanner.at, true);
    if (outline) outline.isArray = isArray;
    scanner.at++;
    return void this.#levels.push({ isArray, matched, outline, size: 0, objects: 0 });
  }

  #record(start: number, name?: string): Found {
    const scanner = this.#scanner;
    scanner.flaw = name?.isWellFormed() === false ? { code: 'brokenCharacter' } : undefined;
    let content: Found['content'];
    if (scanner.peek() === CHAR.openObject) {
      content = scanner.members();
      if (name !== undefined)
        content = {
          names: [NAME_COLUMN, ...content.names],
          cells: [name, ...content.cells],
          sorts: SORT.text + content.sorts,
        };
    } else {
      const value = scanner.literal();
      content = value === 'null' ? null : { code: 'jsonNotAnObject', value: excerpt(value) };
    }
    const raw = scanner.text.slice(start, scanner.at);
    if (raw.length > MAX_RECORD_LENGTH) scanner.flaw = { code: 'recordTooLong', limit: MAX_RECORD_LENGTH };
    return { line: this.#feed.lineAt(start), raw, content: scanner.flaw ?? content };
  }

  /** Where each record is a line, a bad one costs only itself. Elsewhere there is no telling where the next begins. */
  #recover(error: BadJson): Found | 'needsText' {
    const feed = this.#feed;
    const scanner = this.#scanner;
    const { text, at: start, isFinal } = scanner;
    const lineEnd = this.isSequence ? text.indexOf(feed.lineEnd, start) : -1;
    const end = lineEnd < 0 ? text.length : lineEnd;
    const isNearEnd = error.at + LONGEST_WORD >= text.length;
    const isUnfinished = !isFinal && (isNearEnd || (this.isSequence && end + 200 > text.length));
    if (isUnfinished && text.length - start <= MAX_RECORD_LENGTH) return 'needsText';

    const line = feed.lineAt(start + /^(?:,\s*)?/.exec(text.slice(start, start + 200))![0].length);
    const raw = text.slice(start, end).replace(/\r$/, '');
    const following = text.slice(end, end + 200);
    const goesOn = /^\s*"[^"]*"\s*:/.test(following) || (raw.trim() === '{' && /^\s*[^\s{]/.test(following));
    const isCutOff = isFinal && lineEnd < 0 && isNearEnd && /^[\w.+-]*\s*$/.test(text.slice(error.at));
    if (isCutOff && (!this.isSequence || raw.startsWith('{')))
      throw new Failure({ code: 'documentCutOff', line: feed.lineAt(text.trimEnd().length) });

    if (!this.isSequence || goesOn) {
      if (error.isTooDeep) throw new Failure({ code: 'documentTooDeep', line, limit: MAX_DEPTH });
      if (isUnfinished) throw new Failure({ code: 'documentRecordTooLong', line, limit: MAX_RECORD_LENGTH });
      if (error.at === text.length)
        throw new Failure({ code: 'documentCutOff', line: feed.lineAt(text.trimEnd().length) });
      throw new Failure({ code: 'jsonBroken', ...feed.placeAt(error.at), value: wordsAt(text, error.at) });
    }

    scanner.at = end;
    if (raw.length > MAX_RECORD_LENGTH) {
      this.#isInLongLine = lineEnd < 0;
      return { line, raw: excerpt(raw), content: { code: 'recordTooLong', limit: MAX_RECORD_LENGTH } };
    }
    const content: Problem = error.isTooDeep
      ? { code: 'nestedTooDeep', limit: MAX_DEPTH }
      : { code: 'jsonBadLine', value: wordsAt(raw, error.at - start) };
    return { line, raw, content };
  }
}

const wordsAt = (text: string, at: number): string => /^.*/.exec(text.slice(at, at + 24))![0].toWellFormed();
