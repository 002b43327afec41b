import type { Dialect } from '../../../common/reading.ts';
import { type CodeUnits, leadsAsciiLikeByte, unitSizeOf } from '../text.ts';

/** Eight times the largest entity, which leaves room for base64 and for columns that are skipped. */
export const MAX_RECORD_BYTES = 8 * 1024 * 1024;

export const FLAW = {
  none: 0,
  unclosedQuote: 1,
  textAfterQuote: 2,
  strayQuote: 3,
  oversized: 4,
  totalsRow: 5,
} as const;

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const NEVER = -1;
/** Deciding what a character means can take this many of those that follow. */
const LOOKAHEAD = 3;

/**
 * Finds where records end, without decoding. A broken or oversized record is cut at its first line end, so that one
 * stray quote cannot swallow the good rows after it.
 */
export class RecordScanner {
  /** The record last scanned: where its text ends, where the next begins, its lines and what is wrong with it. */
  end = 0;
  next = 0;
  lines = 0;
  flaw: number = FLAW.none;
  /**
   * Where the last broken record broke. A later record that is still inside a quote at a line end before here would
   * break at the same place, and knowing that keeps the scan linear.
   */
  brokenUntil = 0;

  readonly #dialect: Dialect;
  readonly #delimiter: number;
  readonly #quote: number;
  readonly #padded: boolean;
  readonly #maxUnits: number;

  constructor(dialect: Dialect, maxRecordBytes = MAX_RECORD_BYTES) {
    this.#dialect = dialect;
    this.#delimiter = dialect.delimiter.charCodeAt(0);
    this.#quote = dialect.quotes === 'none' ? NEVER : QUOTE;
    this.#padded = dialect.delimiter.length > 1;
    this.#maxUnits = maxRecordBytes / unitSizeOf(dialect.encoding);
  }

  /** Scans the record at `start`. False if that takes more of the file than `units` holds. */
  scan(units: CodeUnits, start: number, endsFile: boolean): boolean {
    const limit = start + this.#maxUnits;
    const stop = Math.min(limit, endsFile ? units.length : units.length - LOOKAHEAD);
    const quote = this.#quote;
    let quoted = false;
    let lines = 1;
    for (let at = start; at < stop; at++) {
      const unit = units[at]!;
      if (unit > QUOTE) continue;
      if (unit === LF || unit === CR) {
        const length = this.#lineEndAt(units, at);
        if (length === 0) continue;
        if (!quoted) return this.#found(at, at + length, lines, FLAW.none);
        if (at < this.brokenUntil) return this.#cutFirstLine(units, start, endsFile, FLAW.unclosedQuote, at);
        lines++;
        at += length - 1;
      } else if (unit !== quote) {
        continue;
      } else if (!quoted) {
        quoted = this.#startsField(units, start, at);
        if (!quoted && this.#dialect.quotes === 'strict')
          return this.#cutFirstLine(units, start, endsFile, FLAW.strayQuote, 0);
      } else if (units[at + 1] === quote) {
        at++;
      } else if (at + 1 === units.length || units[at + 1] === this.#delimiter || this.#lineEndAt(units, at + 1) > 0) {
        quoted = false;
      } else {
        return this.#cutFirstLine(units, start, endsFile, lines > 1 ? FLAW.unclosedQuote : FLAW.textAfterQuote, at);
      }
    }
    if (stop === limit) {
      const flaw = quoted && lines > 1 ? FLAW.unclosedQuote : FLAW.oversized;
      return this.#cutFirstLine(units, start, endsFile, flaw, limit);
    }
    if (!endsFile) return false;
    if (quoted) return this.#cutFirstLine(units, start, endsFile, FLAW.unclosedQuote, stop);
    return this.#found(stop, stop, lines, FLAW.none);
  }

  #cutFirstLine(units: CodeUnits, start: number, endsFile: boolean, flaw: number, brokeAt: number): boolean {
    const stop = endsFile ? units.length : units.length - LOOKAHEAD;
    let at = start;
    while (at < stop && this.#lineEndAt(units, at) === 0) at++;
    if (at >= stop && !endsFile) return false;
    this.brokenUntil = Math.max(this.brokenUntil, brokeAt);
    return this.#found(at, at + this.#lineEndAt(units, at), 1, flaw);
  }

  #found(end: number, next: number, lines: number, flaw: number): true {
    this.end = end;
    this.next = next;
    this.lines = lines;
    this.flaw = flaw;
    return true;
  }

  /** The length of the line end at `at`, or 0. CR CR LF is what Python writes on Windows in text mode. */
  #lineEndAt(units: CodeUnits, at: number): number {
    const only = this.#dialect.onlyLineEnd;
    if (units[at] === LF) return only === 'cr' || only === 'crlf' ? 0 : 1;
    if (units[at] !== CR) return 0;
    if (only === 'cr') return 1;
    if (units[at + 1] === LF) return 2;
    if (units[at + 1] === CR && units[at + 2] === LF) return 3;
    return only ? 0 : 1;
  }

  #startsField(units: CodeUnits, start: number, at: number): boolean {
    if (at === start) return true;
    const before = this.#padded && units[at - 1] === SPACE ? at - 2 : at - 1;
    if (before < start || units[before] !== this.#delimiter) return false;
    if (this.#delimiter < 0x40) return true;
    // A pipe can be the second half of a character. Those before it pair up from the last byte that cannot lead.
    let leads = 0;
    while (before - leads > start && leadsAsciiLikeByte(units[before - leads - 1]!, this.#dialect.encoding)) leads++;
    return leads % 2 === 0;
  }
}
