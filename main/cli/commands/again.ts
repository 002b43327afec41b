import { pastJob } from '../../jobs/past-jobs.ts';
import { argumentsFor, commandText } from '../command-text.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { print, printJson, tell } from '../terminal.ts';

/** Options after the job are added to its own. */
export const again: Handler = async ([id, ...added], { json, print: onlyPrints }, run) => {
  const args = [...(await argumentsFor(pastJob(id!))), ...added];
  if (!onlyPrints) {
    tell(commandText(args));
    return run([...args, ...(json ? ['--json'] : [])]);
  }
  if (json) printJson({ command: commandText(args) });
  else print(commandText(args));
  return EXIT.done;
};
