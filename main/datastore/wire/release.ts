/**
 * Frees a large buffer now; nothing may use it afterwards. Left to the collector, the stream of buffers through a job
 * forces several full collections a second, which cost a sixth of its time.
 */
export function release({ buffer, byteOffset }: ArrayBufferView): void {
  const isOwn = byteOffset === 0 && buffer.byteLength > Buffer.poolSize;
  if (isOwn && buffer instanceof ArrayBuffer && !buffer.detached) buffer.transfer(0);
}
