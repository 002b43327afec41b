import { percent } from '../../common/messages/format.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { Problem, Rejection } from '../../common/problems.ts';

const BAR_CELLS = 20;
const REDRAW_MS = 100;
const LOG_EVERY_MS = 10_000;
const CLEAR_LINES = '\r\x1b[J';

let shownLines = 0;
let lastShownAt = performance.now();

/** Users' text must not be able to move the cursor or retitle the window. */
function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

export function clearProgress(): void {
  if (shownLines > 0) process.stderr.write(`${shownLines > 1 ? `\x1b[${shownLines - 1}A` : ''}${CLEAR_LINES}`);
  shownLines = 0;
}

/** Remarks and errors, which are not the command's result. */
export function tell(text: string): void {
  clearProgress();
  process.stderr.write(`${inert(text)}\n`);
}

export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${inert(text)}\n`);
}

export function printJson(result: object): void {
  clearProgress();
  process.stdout.write(`${JSON.stringify(result)}\n`);
}

/** A bar on a terminal; elsewhere a line now and then, or at once if it `isNews`. */
export function showProgress(fraction: number, figures: string, sentence = '', isNews = false): void {
  const now = performance.now();
  if (now - lastShownAt < (process.stderr.isTTY ? REDRAW_MS : LOG_EVERY_MS) && !isNews) return;
  lastShownAt = now;
  if (!process.stderr.isTTY) return tell(`${percent(fraction)} ${figures}${sentence && `. ${sentence}`}`);
  const filled = Math.floor(fraction * BAR_CELLS);
  const lines = [
    `${'█'.repeat(filled)}${'░'.repeat(BAR_CELLS - filled)} ${percent(fraction)} ${figures}`,
    sentence,
  ].filter(Boolean);
  clearProgress();
  // Wrapping is off while drawing, so that a narrow terminal cannot throw out the count of lines.
  process.stderr.write(`\x1b[?7l${inert(lines.join('\n'))}\x1b[?7h`);
  shownLines = lines.length;
}

/** A problem, and how to act on it from here. */
export function explain(problem: Problem, separator = '\n'): string {
  const remedy = say.command.remedies[problem.code] as ((parameters: Problem) => string) | undefined;
  return describeProblem(problem) + (remedy ? separator + remedy(problem) : '');
}

export function describeRejection({ line, key, column, problem }: Rejection): string {
  const place = [line === undefined ? key : say.jobs.rejectedAt(line), column].filter(Boolean).join(', ');
  return `  ${place}: ${describeProblem(problem)}`;
}

/** Chinese, Japanese and Korean characters take two cells. */
export const widthOf = (text: string): number =>
  text.length + (text.match(/[\u1100-\u115f\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0);

export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]!.map((_, column) => rows.reduce((widest, row) => Math.max(widest, widthOf(row[column]!)), 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell + ' '.repeat(widths[column]! - widthOf(cell)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
