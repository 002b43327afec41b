import { formatKeyPath } from '../../../common/key-path.ts';
import { distance } from '../../../common/messages/format.ts';
import { say } from '../../../common/messages/index.ts';
import { entityToJson } from '../../datastore/json.ts';
import { shorten } from '../../datastore/show.ts';
import { counterTotals } from '../../jobs/counters/totals.ts';
import { connect } from '../../jobs/reads.ts';
import { find, type Hit } from '../../jobs/search/find.ts';
import { summaryOf } from '../../jobs/search/show-hit.ts';
import { selectorsOf } from '../../jobs/selection-plan.ts';
import { withoutTerms } from '../../mapping/search/word-index.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { badOption, type Options, targetFrom } from '../options.ts';
import { searchFrom } from '../searching.ts';
import { selectionFrom } from '../selecting.ts';
import { print, printJson, table, tell } from '../terminal.ts';

const SHOWN_GROUP_LENGTH = 60;

function kindFrom({ kind }: Options): string {
  if (!kind) throw badOption('kind', say.search.expected.kind);
  return kind;
}

const hitToJson = ({ entity, course, passage }: Hit): object => ({
  ...entityToJson(withoutTerms(entity)),
  distance: course?.metres,
  passage: passage()?.join(''),
});

function describeHit({ entity, course, passage }: Hit): string {
  const heading = [course && distance(course.metres).padStart(9), formatKeyPath(entity.key!.path), summaryOf(entity)];
  const text = passage()
    ?.map((piece, at) => (at % 2 === 1 ? `«${piece}»` : piece))
    .join('');
  return heading.filter(Boolean).join('  ') + (text ? `\n    ${text}` : '');
}

export const search: Handler = async (_, options) => {
  const kinds = [kindFrom(options)];
  const asked = searchFrom(options);
  if (!asked) throw badOption('words', say.search.expected.search);
  const target = targetFrom(options);
  using link = await connect(target);
  const [selector] = selectorsOf(await selectionFrom(link, target, { ...options, kinds }));
  const hits = find(link, selector!, asked);
  if (options.json) {
    printJson({ entities: await Array.fromAsync(hits, hitToJson) });
    return EXIT.done;
  }
  let count = 0;
  for await (const hit of hits) {
    print(describeHit(hit));
    count++;
  }
  tell(say.search.found(count, count === asked.limit));
  return EXIT.done;
};

/** Every digit is printed, even of a total that a double cannot hold. */
const exactly = (digits: string): unknown => (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON(digits);

export const counter: Handler = async (_, options) => {
  const kind = kindFrom(options);
  using link = await connect(targetFrom(options));
  const { total, groups } = await counterTotals(link, kind, options.group);
  if (options.json) {
    printJson({ total: exactly(total), groups: groups.map((each) => ({ ...each, total: exactly(each.total) })) });
  } else if (options.group !== undefined || groups.every(({ group }) => group === '')) {
    print(total);
  } else {
    const words = say.search.totals;
    const width = groups.reduce((widest, each) => Math.max(widest, each.total.length), total.length);
    const nameOf = (group: string): string =>
      shorten(group.replaceAll(/\s+/g, ' '), SHOWN_GROUP_LENGTH) || words.noGroup;
    const rows = [...groups.map((each) => [nameOf(each.group), each.total] as const), [words.all, total] as const];
    print(table(rows.map(([name, amount]) => [name, amount.padStart(width)])));
  }
  return EXIT.done;
};
