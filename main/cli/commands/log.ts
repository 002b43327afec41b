import { existsSync, readFileSync } from 'node:fs';
import { logFile } from '../../jobs/log.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { print, printJson, tell } from '../terminal.ts';

export const log: Handler = (_, { json }) => {
  const file = logFile();
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  tell(file);
  if (json) printJson({ file, lines });
  else print(lines.join('\n'));
  return EXIT.done;
};
