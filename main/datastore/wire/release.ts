import { isMarkedAsUntransferable } from 'node:worker_threads';

const LARGE_BYTES = 8192;

/** The memory under a view, if there is much of it and it is not the pool that Node shares among small buffers. */
export function largeBufferOf({ buffer, byteOffset }: ArrayBufferView): ArrayBuffer | undefined {
  const isLarge = byteOffset === 0 && buffer instanceof ArrayBuffer && buffer.byteLength > LARGE_BYTES;
  return isLarge && !isMarkedAsUntransferable(buffer) ? buffer : undefined;
}

/**
 * Frees a large buffer now; nothing may use it afterwards. Left to the collector, the stream of buffers through a job
 * forces several full collections a second, which cost a sixth of its time.
 */
export function release(view: ArrayBufferView): void {
  largeBufferOf(view)?.transfer(0);
}
