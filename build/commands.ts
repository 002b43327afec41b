import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '..');
export const isRoot = process.getuid?.() === 0;

export function stop(advice: string): never {
  console.error(advice);
  process.exit(1);
}

/** Runs a program in the project's folder, and ends the task if it fails. */
export function run(program: string, ...args: string[]): void {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit' });
  if (error) stop(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { cwd: root, stdio: 'ignore' }).status === 0;
}

/** The command line for a package's own program. Going through Node avoids Windows' .cmd shims. */
export function tool(packageName: string, binName: string = packageName): [string, string] {
  const folder = path.join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')) as {
    bin: string | Record<string, string>;
  };
  return [process.execPath, path.join(folder, typeof bin === 'string' ? bin : bin[binName]!)];
}
