import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { askingAhead } from '../../main/jobs/fleet/starter/asking-ahead.ts';

test('answers in any order come out in the order asked, and the backlog is bounded by the threads', async () => {
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), fc.nat(60), fc.nat(8), async (scheduler, count, threads) => {
      const inputs = Array.from({ length: count }, (_, at) => at);
      const outputs: [number, number][] = [];
      const ask = (input: number, onSent: () => void) => {
        expect(input - outputs.length).toBeLessThan(threads + 2);
        onSent();
        return scheduler.schedule(Promise.resolve(input * 2));
      };
      const consume = async () => {
        for await (const pair of askingAhead(Readable.from(inputs), ask, () => threads)) outputs.push(pair);
      };
      await scheduler.waitFor(consume());
      expect(outputs).toEqual(inputs.map((input) => [input, input * 2]));
    }),
    { numRuns: 40 },
  );
});
