import { release } from '../datastore/wire/release.ts';
import { type Crew, readPage } from './crew.ts';
import type { Link } from './reads.ts';
import { runStep } from './steps.ts';
import { runOnThreads } from './threads/pool.ts';
import { write } from './write.ts';

export const localCrew = (link: Link): Crew => ({
  isRemote: link.store.isRemote,
  each: runOnThreads,
  run: (name, input) => runStep(link, name, input),
  readPage,
  write: (whenChanged, parts, deadline) => write(link.store, whenChanged, parts, deadline),
  fetch: (mutations) => Promise.resolve(mutations),
  release: ({ bytes }) => release(bytes),
});
