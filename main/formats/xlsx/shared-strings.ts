import { DatabaseSync, type StatementSync } from 'node:sqlite';
import type { ZipMember } from '../compression/zip.ts';
import { parsePart } from './parts.ts';

/** Roughly, in bytes. Strings past it go to a temporary database, which SQLite deletes even if the process dies. */
const MEMORY_BUDGET = 32 * 1024 * 1024;
const STRING_OVERHEAD = 32;

interface Spill {
  readonly database: DatabaseSync;
  readonly insert: StatementSync;
  readonly select: StatementSync;
}

/** Gathers a string's runs of text, leaving out the phonetic guides that Japanese Excel adds. */
export class RichText {
  #text = '';
  #isInText = false;
  #isInGuide = false;

  open(name: string): void {
    if (name === 't') this.#isInText = !this.#isInGuide;
    else if (name === 'rPh') this.#isInGuide = true;
  }

  add(text: string): void {
    if (this.#isInText) this.#text += text;
  }

  close(name: string): void {
    if (name === 't') this.#isInText = false;
    else if (name === 'rPh') this.#isInGuide = false;
  }

  take(): string {
    const text = this.#text;
    this.#text = '';
    return text;
  }
}

/** The table of strings that cells refer to by number. It is read only as far as it is needed. */
export class SharedStrings implements AsyncDisposable {
  readonly #reading: AsyncGenerator<number> | undefined;
  readonly #held: string[] = [];
  #room: number;
  #count = 0;
  #spill: Spill | undefined;

  constructor(file: string, part: ZipMember | undefined, budget = MEMORY_BUDGET) {
    const rich = new RichText();
    this.#room = budget;
    this.#reading =
      part &&
      parsePart(file, part, {
        open: (name) => rich.open(name),
        text: (text) => rich.add(text),
        close: (name) => (name === 'si' ? this.#add(rich.take()) : rich.close(name)),
      });
  }

  async readThrough(index: number): Promise<void> {
    while (this.#reading && this.#count <= index && !(await this.#reading.next()).done);
  }

  /** Still escaped. Undefined if there is no such string among those read. */
  at(index: number): string | undefined {
    return this.#held[index] ?? (this.#spill?.select.get(index)?.text as string | undefined);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#reading?.return(undefined);
    this.#spill?.database.close();
  }

  #add(text: string): void {
    this.#room -= STRING_OVERHEAD + text.length * 2;
    if (this.#room >= 0) {
      // A copy, since a slice would keep the whole piece of XML around it alive.
      this.#held.push(Buffer.from(text).toString());
    } else {
      this.#spill ??= openSpill();
      this.#spill.insert.run(this.#count, text);
    }
    this.#count++;
  }
}

function openSpill(): Spill {
  const database = new DatabaseSync('');
  database.exec('PRAGMA journal_mode = OFF; CREATE TABLE strings (id INTEGER PRIMARY KEY, text TEXT); BEGIN');
  return {
    database,
    insert: database.prepare('INSERT INTO strings VALUES (?, ?)'),
    select: database.prepare('SELECT text FROM strings WHERE id = ?'),
  };
}
