import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';

export const BIN = path.resolve(import.meta.dirname, '../../bin/longshore.js');

type Argument = string | readonly string[];

/** Starts the built command. */
export function start(args: readonly Argument[], env: Record<string, string> = {}, launcher = [process.execPath, BIN]) {
  const child = spawn(launcher[0]!, [...launcher.slice(1), ...args.flat()], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [status]]) => ({
      status: status as number | null,
      stdout,
      stderr,
      json: stdout.startsWith('{') && stdout.endsWith('\n') ? JSON.parse(stdout) : undefined,
    }),
  );
  return { child, ended };
}

/** Runs the command with --json. */
export const longshore = (...args: Argument[]) => start([...args, '--json']).ended;

export const totalsOf = ({ json: { read, written, skipped, rejected } }: { json: Record<string, number> }) => ({
  read,
  written,
  skipped,
  rejected,
});
