import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export type OrdinaryUser = ReturnType<typeof addUser>;

/** Adds an account to this system, with a temporary home. Needs root. */
export function addUser() {
  const name = `longshore-test-${process.pid}`;
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'longshore-user-'));
  execFileSync('useradd', ['--user-group', '--no-create-home', '--home-dir', home, name]);
  const idOf = (flag: string) => Number(execFileSync('id', [flag, name], { encoding: 'utf8' }));
  const [uid, gid] = [idOf('-u'), idOf('-g')];
  fs.chownSync(home, uid, gid);
  return {
    home,
    uid,
    /** In a process group of its own, and with none of this process's environment. */
    start: (program: string, args: string[], env: Record<string, string>) =>
      spawn(program, args, {
        uid,
        gid,
        cwd: home,
        detached: true,
        env: { HOME: home, LANG: 'C.UTF-8', METADATA_SERVER_DETECTION: 'none', ...env },
      }),
    remove() {
      execFileSync('userdel', ['--force', name]);
      fs.rmSync(home, { recursive: true, maxRetries: 5 });
    },
  };
}
