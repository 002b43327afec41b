import { isAscii, isUtf8 } from 'node:buffer';

const SAMPLE_BYTES = 48 * 1024;
/** Once the sample is half full, each chunk adds only this much, so that the rest of the file has a say. */
const LATE_SAMPLE_BYTES = 512;
/** A repeated word counts a little towards the size, so that a file of few words is not searched to its end. */
const REPEAT_COST = 0.05;
const KEPT_LINES = 6;
const LEAD_BYTES = 30;

/** These are never the second byte of a character in any encoding that is guessed from words. */
const WORD_END = /[\0- ",;]|$/g;
const endsWord = (byte: number): boolean => byte <= 0x20 || byte === 0x2c;

/** The distinct non-ASCII words from all over a file. Whole lines would drown them in ASCII and in repeats. */
export class WordSample {
  readonly words: Buffer[] = [];
  /** A few lines that are not UTF-8, to show to the user. */
  readonly lines: Buffer[] = [];
  readonly #seen = new Set<string>();
  #size = 0;
  #unfinishedWord = Buffer.alloc(0);
  #sawOtherThanUtf8 = false;

  /** Nothing later in the file could change the sample. */
  get isComplete(): boolean {
    return this.#size >= SAMPLE_BYTES && this.#sawOtherThanUtf8;
  }

  add(chunk: Buffer): void {
    const end = chunk.findLastIndex(endsWord) + 1;
    if (end > 0) this.#take(Buffer.concat([this.#unfinishedWord, chunk.subarray(0, end)]));
    this.#unfinishedWord = Buffer.from(chunk.subarray(end));
  }

  finish(): void {
    this.#take(this.#unfinishedWord);
  }

  #take(bytes: Buffer): void {
    if (isAscii(bytes)) return;
    const utf8 = isUtf8(bytes);
    const isNews = !utf8 && !this.#sawOtherThanUtf8;
    this.#sawOtherThanUtf8 ||= !utf8;
    if (this.#size >= SAMPLE_BYTES && !isNews) return;

    const limit = Math.max(SAMPLE_BYTES / 2, this.#size + LATE_SAMPLE_BYTES);
    const text = bytes.toString('latin1');
    const nonAscii = /[\x80-\xff]/g;
    for (let match; this.#size < limit && (match = nonAscii.exec(text));) {
      let start = match.index;
      while (start > 0 && /[A-Za-z]/.test(text[start - 1]!)) start--;
      WORD_END.lastIndex = match.index;
      nonAscii.lastIndex = WORD_END.exec(text)!.index;
      const word = text.slice(start, nonAscii.lastIndex);
      this.#size += this.#seen.has(word) ? REPEAT_COST : word.length;
      if (this.#seen.has(word)) continue;
      this.#seen.add(word);
      this.words.push(Buffer.from(word, 'latin1'));
      if (!isUtf8(this.words.at(-1)!)) this.#keepLine(text, start);
    }
  }

  #keepLine(text: string, wordStart: number): void {
    if (this.lines.length >= KEPT_LINES) return;
    const lead = text.slice(Math.max(0, wordStart - LEAD_BYTES), wordStart);
    const sinceLineStart = /[^\r\n]*$/.exec(lead)![0];
    // Anywhere but at a line's start, a cut could fall inside a character.
    const before = sinceLineStart.length < LEAD_BYTES ? sinceLineStart : /[^\x80-\xff]*$/.exec(lead)![0];
    const after = /^[^\r\n]*/.exec(text.slice(wordStart, wordStart + 400))![0];
    const line = Buffer.from(before + after, 'latin1');
    if (!this.lines.at(-1)?.includes(line.subarray(0, 40))) this.lines.push(line);
  }
}
