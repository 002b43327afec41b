import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { say } from '../../common/messages/index.ts';
import { clearProgress } from './terminal.ts';

/** Nothing typed is shown. Undefined with no terminal, or if the user gives up. */
export async function askPassword(database: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  clearProgress();
  const output = new Writable({ write: (_, __, done) => done() });
  using terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  process.stderr.write(say.sql.askPassword(database));
  const password = await terminal.question('').catch(() => undefined);
  process.stderr.write('\n');
  return password;
}
