import type { Passage } from '../../../common/search.ts';
import { fold, isUnspaced, wordPlaces } from './words.ts';

const LENGTH = 160;
const LEAD = 30;
/** A character with whatever normalising may join to it. */
const CLUSTER = /[^][\p{M}\uff9e\uff9f\u1160-\u11ff]*/gu;

interface Match {
  readonly word: string;
  readonly start: number;
  readonly end: number;
}

/** Folding changes lengths, so it goes a character at a time and notes where each came from. */
function foldedWithOrigins(text: string): { folded: string; origins: number[] } {
  const known = new Map<string, string>();
  const origins: number[] = [];
  const folded = text.replace(CLUSTER, (cluster, at: number) => {
    const plain = known.getOrInsertComputed(cluster, fold);
    for (let left = plain.length; left > 0; left--) origins.push(at);
    return plain;
  });
  origins.push(text.length);
  return { folded, origins };
}

function matchesIn(text: string, sought: readonly string[]): Match[] {
  const { folded, origins } = foldedWithOrigins(text);
  const matches: Match[] = [];
  const add = (word: string, at: number): void => {
    let after = at + word.length;
    while (origins[after] === origins[at + word.length - 1]) after++;
    matches.push({ word, start: origins[at]!, end: origins[after]! });
  };
  for (const { 0: word, index } of wordPlaces(folded)) if (!isUnspaced(word) && sought.includes(word)) add(word, index);
  for (const word of sought.filter(isUnspaced))
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) add(word, at);
  return matches.toSorted((a, b) => a.start - b.start);
}

/** The first run of matches that fits a passage and has the most different words. */
function bestRun(matches: readonly Match[]): Match[] {
  const runFrom = (first: number): Match[] =>
    matches
      .slice(first, first + LENGTH)
      .filter(({ end }, at) => at === 0 || end <= matches[first]!.start + LENGTH - LEAD);
  const variety = (run: readonly Match[]): number => new Set(run.map(({ word }) => word)).size;
  const most = variety(matches);
  let best: Match[] = [];
  for (let first = 0; first < matches.length && variety(best) < most; first++) {
    const run = runFrom(first);
    if (variety(run) > variety(best)) best = run;
  }
  return best;
}

export function passageOf(whole: string, sought: readonly string[]): Passage {
  const text = whole.trim().replace(/\s+/g, (space) => (space.includes('\n') ? ' · ' : ' '));
  const matches = matchesIn(text, sought);
  const run = bestRun(matches);
  const [first] = run;
  const isAtStart = (run.at(-1)?.end ?? 0) <= LENGTH;
  const start = isAtStart ? 0 : Math.max(0, Math.min(first!.start - LEAD, text.length - LENGTH));
  const end = Math.min(text.length, Math.max(start + LENGTH, first?.end ?? 0));
  const cuts = [start];
  for (const match of matches.filter((each) => each.start >= start && each.end <= end)) {
    if (cuts.length > 1 && match.start <= cuts.at(-1)!) cuts.push(Math.max(cuts.pop()!, match.end));
    else cuts.push(match.start, match.end);
  }
  const pieces = cuts.map((cut, at) => text.slice(cut, cuts[at + 1] ?? end));
  // A cut through a word, or through a character, is moved back to its edge.
  if (start > 0) pieces[0] = `…${pieces[0]!.replace(/^(?:[!-~]* |[\udc00-\udfff])/, '')}`;
  if (end < text.length) pieces.push(`${pieces.pop()!.replace(/(?: [!-~]*|[\ud800-\udbff])$/, '')}…`);
  return pieces;
}
