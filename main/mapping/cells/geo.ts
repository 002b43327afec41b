const NUMBER = String.raw`[-+]?\d{1,3}(?:\.\d+)?(?:[eE][-+]?\d+)?`;
const PAIR = new RegExp(String.raw`^\(?\s*(${NUMBER})\s*[,;，\s]\s*(${NUMBER})\s*\)?$`);
const MAX_PAIR_LENGTH = 100;

/** The two numbers of a cell such as "2.99629, 73.00207", in the order written. */
export function readPair(text: string): [number, number] | undefined {
  const match = text.length <= MAX_PAIR_LENGTH ? PAIR.exec(text) : null;
  return match ? [Number(match[1]), Number(match[2])] : undefined;
}
