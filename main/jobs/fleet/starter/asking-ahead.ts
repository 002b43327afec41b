/** How many inputs are given out at once. With the sender's limits, this bounds the backlog in Redis. */
const AHEAD = { least: 2, most: 64, step: 0.5 };
/** A consumer that keeps an output this long is waiting for room, and so has enough. */
const SATED_MS = 50;
/** Enough to cover a round trip, and few enough that a slow line is not filled for minutes. */
const INPUTS_ON_THE_LINE = 3;

/** Yields each input with its output, in order. More are given out ahead only while the consumer waits for them. */
export async function* askingAhead<Input, Output>(
  inputs: AsyncIterable<Input>,
  ask: (input: Input, onSent: () => void) => Promise<Output>,
  threads: () => number,
): AsyncGenerator<[Input, Output]> {
  const asked: { input: Input; output: Promise<Output>; isReady: boolean }[] = [];
  const sending: Promise<void>[] = [];
  let ahead = AHEAD.least;
  for await (const input of inputs) {
    const sent = Promise.withResolvers<void>();
    const entry = { input, output: ask(input, sent.resolve), isReady: false };
    const settle = (): void => {
      entry.isReady = true;
      sent.resolve();
    };
    entry.output.then(settle, settle);
    asked.push(entry);
    while (asked.length >= ahead || asked[0]?.isReady) {
      const first = asked.shift()!;
      if (!first.isReady) ahead = Math.min(ahead + AHEAD.step, AHEAD.most, threads() + AHEAD.least);
      const output = await first.output;
      const yieldedAt = performance.now();
      yield [first.input, output];
      if (performance.now() - yieldedAt > SATED_MS) ahead = Math.max(AHEAD.least, ahead / 2);
    }
    if (sending.push(sent.promise) === INPUTS_ON_THE_LINE) await sending.shift();
  }
  for (const { input, output } of asked) yield [input, await output];
}
