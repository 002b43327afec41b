import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BIN } from './command.ts';
import { freePort } from './emulators.ts';
import { lacking } from './needs.ts';

export const lacksRedis = () => lacking('redis-server', spawnSync('redis-server', ['--version']).status === 0);

/** A process whose output can be waited for while it runs. */
export function watched(command: string, args: readonly string[], env: Record<string, string> = {}, cwd?: string) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close').then(([status]) => status as number | null);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
      child.emit('output');
    });
  }
  async function says(pattern: RegExp) {
    while (!pattern.test(output.stdout + output.stderr)) {
      if (child.stdout.closed && child.stderr.closed) throw new Error(`No ${pattern} in ${JSON.stringify(output)}`);
      await Promise.race([once(child, 'output'), closed]);
    }
  }
  return { child, closed, output, says, [Symbol.dispose]: () => void child.kill('SIGKILL') };
}

async function kill(child: ChildProcess) {
  if (child.kill('SIGKILL')) await once(child, 'close');
}

/** A Redis that keeps nothing on disk, so killing it loses everything. */
export async function startRedis(flags: (port: number) => string[] = () => []) {
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dir', os.tmpdir(), ...flags(port)];
  const begin = async () => {
    const started = watched('redis-server', args);
    await started.says(/Ready to accept connections/);
    return started;
  };
  let server = await begin();
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    kill: () => kill(server.child),
    restart: async () => void (server = await begin()),
    [Symbol.dispose]: () => server[Symbol.dispose](),
  };
}

/** A real worker, in an empty folder that is also its home, so that it shares no file with the job. */
export async function startWorker(redis: string, flags: readonly string[], env = {}, bin = BIN) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'longshore-worker-'));
  const worker = watched(
    process.execPath,
    [bin, 'worker', '--redis', redis, ...flags],
    { LONGSHORE_HOME: home, ...env },
    home,
  );
  void worker.closed.then(() => fs.rmSync(home, { recursive: true, force: true }));
  await worker.says(/is ready/);
  return worker;
}
