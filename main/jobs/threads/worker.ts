import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import type { Converted } from '../../mapping/converted.ts';
import { largeBufferOf, release } from '../../datastore/wire/release.ts';
import type { Block } from '../../formats/records.ts';
import type { Written } from '../../formats/writers.ts';
import { setUp } from './tasks.ts';
import type { Order } from './thread.ts';

/** The bulk of an output is handed over and not copied. */
function bulkOf(output: Partial<Converted & Written>): ArrayBuffer[] {
  const bytes = output.mutations?.bytes ?? output.bytes;
  const buffer = bytes instanceof Uint8Array && largeBufferOf(bytes);
  return buffer ? [buffer] : [];
}

function releaseBulk(input: Uint8Array | Partial<Block>): void {
  const bytes = input instanceof Uint8Array ? input : input.bytes;
  if (bytes instanceof Uint8Array) release(bytes);
}

let run: ((input: never) => object) | undefined;
for await (const [order] of on(parentPort!, 'message') as AsyncIterable<[Order]>) {
  if ('task' in order) {
    run = await setUp(order.task, order.setup as never);
  } else {
    const output = run!(order.input as never);
    parentPort!.postMessage(output, bulkOf(output));
    for (const part of [order.input].flat()) releaseBulk(part as Uint8Array | Partial<Block>);
  }
}
