import { z } from 'zod';
import { say } from '../../../common/messages/index.ts';
import { Failure } from '../../../common/problems.ts';
import { entityToJson } from '../../datastore/json.ts';
import { showEntity } from '../../datastore/show.ts';
import { browsePage, listNames } from '../../jobs/browse.ts';
import { connect } from '../../jobs/reads.ts';
import { countSelection, selectorsOf } from '../../jobs/selection-plan.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { parsed, targetFrom } from '../options.ts';
import { entityTable, selectionFrom } from '../selecting.ts';
import { print, printJson, tell } from '../terminal.ts';

const MAX_SHOWN = 1000;

export const count: Handler = async (_, options) => {
  const target = targetFrom(options);
  using link = await connect(target);
  const counted = await countSelection(link, await selectionFrom(link, target, options));
  if (options.json) printJson({ count: counted });
  else print(String(counted));
  return EXIT.done;
};

export const kinds: Handler = async (_, options) => {
  using link = await connect(targetFrom(options));
  const names = await listNames(link);
  if (!names.kinds) throw new Failure({ code: 'cannotList' });
  const named = names.namespaces?.filter(Boolean) ?? [];
  if (options.json) printJson(names);
  else for (const kind of names.kinds) print(kind);
  if (!options.json && named.length > 0) tell(say.command.namespaces(named));
  return EXIT.done;
};

export const browse: Handler = async (_, options) => {
  const target = targetFrom(options);
  const limit = parsed(z.int().min(1).max(MAX_SHOWN), Number(options.limit), 'limit');
  const order =
    options.order === undefined
      ? undefined
      : { property: options.order.replace(/^-/, ''), descending: options.order.startsWith('-') };
  using link = await connect(target);
  const selectors = selectorsOf(await selectionFrom(link, target, options));
  const pages = await Promise.all(selectors.map((selector) => browsePage(link, { ...selector, order, limit })));
  if (options.json)
    printJson({ entities: pages.flatMap(({ entities }) => entities.map((entity) => entityToJson(entity))) });
  else print(pages.map(({ entities }) => entityTable(entities.map(showEntity))).join('\n\n'));
  return EXIT.done;
};
