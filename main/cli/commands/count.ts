import { connect, countEntities } from '../../jobs/reads.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { targetFrom } from '../options.ts';
import { print, printJson } from '../terminal.ts';

export const count: Handler = async (_, options) => {
  using link = await connect(targetFrom(options));
  const counted = await countEntities(link, options.kind!);
  if (options.json) printJson({ kind: options.kind, count: counted });
  else print(String(counted));
  return EXIT.done;
};
