// Where inputs are staged until a job takes them. Each process has a folder, locked for as long as it lives.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { homeFolder } from '../home.ts';
import { jobsFolder } from '../journal.ts';
import { tryLock } from '../locks.ts';

/** A folder younger than this may belong to a process that has not yet taken its lock. */
const SETTLED_MS = 10_000;

const ownFolders = new Map<string, string>();
const untilExit = new DisposableStack();
process.once('exit', () => untilExit.dispose());

function removeAbandoned(scratch: string): void {
  for (const name of readdirSync(scratch)) {
    const folder = path.join(scratch, name);
    const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    const lock = Date.now() - changedAt > SETTLED_MS && tryLock(path.join(folder, 'lock'));
    if (!lock) continue;
    lock[Symbol.dispose]();
    rmSync(folder, { recursive: true, force: true });
  }
}

function newFolder(scratch: string): string {
  const folder = path.join(scratch, randomUUID());
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = tryLock(path.join(folder, 'lock'))!;
  untilExit.defer(() => rmSync(folder, { recursive: true, force: true }));
  untilExit.use(lock);
  removeAbandoned(scratch);
  return folder;
}

export function newScratchFile(): string {
  const scratch = path.join(homeFolder(), 'scratch');
  return path.join(
    ownFolders.getOrInsertComputed(scratch, () => newFolder(scratch)),
    randomUUID(),
  );
}

/** Where a job keeps a staged input until it ends, so that it can resume whatever becomes of the original. */
export const keptInput = (job: string): string => path.join(jobsFolder(), job, 'input');
