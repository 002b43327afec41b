import { pastJob } from '../../jobs/past-jobs.ts';
import { argumentsFor, commandText } from '../command-text.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { print, printJson, tell } from '../terminal.ts';

const URL_PASSWORD = /^((?:--\w+=)?\w+:\/\/[^:/@]*):.*@/;

/** Options after the job are added to its own. */
export const again: Handler = async ([id, ...added], { json, print: onlyPrints }, run) => {
  const args = [...(await argumentsFor(pastJob(id!))), ...added];
  const shown = commandText(args.map((each) => each.replace(URL_PASSWORD, '$1@')));
  if (!onlyPrints) {
    tell(shown);
    return run([...args, ...(json ? ['--json'] : [])]);
  }
  if (json) printJson({ command: shown });
  else print(shown);
  return EXIT.done;
};
