import { expect, test } from 'vitest';
import { release } from '../../main/datastore/wire/release.ts';

test('a large buffer is freed, however often it is released', () => {
  const bytes = Buffer.alloc(100_000);
  release(bytes);
  release(bytes);
  expect(bytes.length).toBe(0);
});

test("Node's shared pool is left alone, even by a view that starts where it does", () => {
  const neighbour = Buffer.from('still here');
  release(new Uint8Array(neighbour.buffer));
  expect(neighbour.toString()).toBe('still here');
});
