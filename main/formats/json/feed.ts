import type { Document, Piece } from '../documents/input.ts';
import { Scanner } from './scanner.ts';

/** Keeps a scanner supplied with the file's text, and knows where in the file that text is. */
export class Feed implements AsyncDisposable {
  readonly scanner = new Scanner();
  readonly lineEnd: string;
  fraction = 0;
  /** How many characters came before the scanner's text. */
  passed = 0;
  readonly #pieces: AsyncGenerator<Piece>;
  #line = 1;
  #lineStart = 0;
  /** The first line end that has not been counted, or -1 if the text has no more. */
  #nextLineEnd = -1;

  constructor(document: Document) {
    this.#pieces = document.pieces();
    this.lineEnd = !document.opening.includes('\n') && document.opening.includes('\r') ? '\r' : '\n';
  }

  /** Drops what has been scanned and at least doubles the rest, so that a long record is not scanned many times. */
  async refill(): Promise<void> {
    const { scanner } = this;
    this.lineAt(scanner.at);
    const texts = [scanner.text.slice(scanner.at)];
    for (let wanted = texts[0]!.length; wanted >= 0 && !scanner.isFinal;) {
      const next = await this.#pieces.next();
      if (next.done) {
        scanner.isFinal = true;
      } else {
        texts.push(next.value.text);
        wanted -= next.value.text.length;
        this.fraction = next.value.fraction;
      }
    }
    this.passed += scanner.at;
    this.#lineStart -= scanner.at;
    scanner.text = texts.join('');
    scanner.at = 0;
    this.#nextLineEnd = scanner.text.indexOf(this.lineEnd);
  }

  /** Lines are counted once, so `at` must never go back. */
  lineAt(at: number): number {
    while (this.#nextLineEnd >= 0 && this.#nextLineEnd < at) {
      this.#line++;
      this.#lineStart = this.#nextLineEnd + 1;
      this.#nextLineEnd = this.scanner.text.indexOf(this.lineEnd, this.#lineStart);
    }
    return this.#line;
  }

  placeAt(at: number): { line: number; position: number } {
    return { line: this.lineAt(at), position: at - this.#lineStart + 1 };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#pieces.return(undefined);
  }
}
