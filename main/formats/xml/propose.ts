// Where an XML file's records probably are.
import { KEY_COLUMN } from '../../../common/mapping.ts';
import { isAboutTheFile, isHeading, MANY, type Proposal } from '../documents/choice.ts';
import { lineageOf, type Outline } from './outline.ts';

const WELL_KNOWN = ['/mediawiki/page', '/rss/channel/item', '/feed/entry'];

const childrenOf = (outline: Outline): Outline[] => [...outline.elements.values()];
const fieldsOf = ({ elements, attributes }: Outline): string[] => [...elements.keys(), ...attributes.keys()];
const hasFields = ({ elements, attributes }: Outline): boolean => elements.size + attributes.size > 0;
const within = (outline: Outline): Outline[] => childrenOf(outline).flatMap((child) => [child, ...within(child)]);
const repeats = ({ count, parent }: Outline): boolean => count > parent!.count;

const isData = (outline: Outline): boolean =>
  !lineageOf(outline)
    .slice(1)
    .some(({ local }) => isHeading(local));
const valuesIn = (outline: Outline): number =>
  childrenOf(outline).filter((child) => child.elements.size === 0 && !repeats(child) && !isAboutTheFile(child.local))
    .length;

/** The outermost elements that repeat. Plain ones count only where there is nothing beside them. */
function tablesIn(outline: Outline): Outline[] {
  return childrenOf(outline).flatMap((child) => {
    if (!repeats(child)) return tablesIn(child);
    return hasFields(child) || lineageOf(outline).every((each) => each.elements.size === 1) ? [child] : [];
  });
}

/** Where nothing repeats, the one record is the first element down that is more than a wrapper. */
function loneRecordIn(outline: Outline): Outline {
  const all = childrenOf(outline);
  const isRoot = !outline.parent?.parent;
  const [only, ...others] =
    isRoot && all.length > 1 ? all.filter((each) => !isHeading(each.local) || !hasFields(each)) : all;
  const isWrapper = only && others.length === 0 && hasFields(only) && (isRoot || outline.attributes.size === 0);
  return isWrapper && !repeats(outline) ? loneRecordIn(only) : outline;
}

function isAlike(a: Outline, b: Outline): boolean {
  const shared = fieldsOf(a).filter((field) => b.elements.has(field) || b.attributes.has(field));
  return shared.length * 2 > fieldsOf(a).length;
}

export function proposeRecords(document: Outline): Proposal {
  const [root] = childrenOf(document);
  if (!root) return { path: '/*/*', isSure: true, choices: [] };
  const all = within(document);
  const rank = (outline: Outline): number => Number(isData(outline) || outline.count >= MANY);
  const tables = tablesIn(root).toSorted((a, b) => Number(isData(b)) - Number(isData(a)) || b.length - a.length);
  const inner = all.filter((each) => repeats(each) && hasFields(each)).toSorted((a, b) => b.length - a.length);
  const propose = (path: string, isSure: boolean, ...first: string[]): Proposal => ({
    path,
    isSure,
    choices: [...first, ...[...tables, ...inner].map((each) => each.path)],
  });

  const keyed = all.find((each) => fieldsOf(each).some((field) => field.replace(/^:@?/, '') === KEY_COLUMN));
  const known = WELL_KNOWN.find((path) => all.some((each) => each.path === path)) ?? keyed?.path;
  if (known) return propose(known, true);
  if (root.elements.size === 0) return propose(hasFields(root) ? root.path : `${root.path}/*`, true);

  const lone = loneRecordIn(root);
  const [best, ...others] = tables;
  if (!best || (rank(best) === 0 && !lineageOf(best).includes(lone))) {
    const parts = childrenOf(lone).filter(hasFields);
    const areRecords = parts.length > 1 && parts.every((part) => isAlike(part, parts[0]!)) && valuesIn(lone) === 0;
    return areRecords ? propose(`${lone.path}/*`, false, lone.path) : propose(lone.path, true);
  }

  const above = lineageOf(best.parent!);
  const siblings = childrenOf(best.parent!).filter((each) => each !== best && hasFields(each) && isData(each));
  const kindred = all.filter(
    (each) =>
      !lineageOf(each).includes(best) &&
      !above.includes(each) &&
      isData(each) &&
      hasFields(each) &&
      (each.local === best.local || (each.parent === best.parent && isAlike(each, best))),
  );
  const hasRival = kindred.length > 0 || others.some((each) => rank(each) >= rank(best));
  // <order> with a number, a date and three <item>s may be one record or three.
  const owner = best.count < MANY ? above.find((each) => valuesIn(each) > (each === root ? 1 : 0)) : undefined;
  return propose(
    best.path,
    !hasRival && !owner,
    ...(owner ? [owner.path] : []),
    ...kindred.map((each) => (each.local === best.local ? `//${best.local}` : each.path)),
    ...(siblings.length > 0 ? [`${best.parent!.path}/*`] : []),
  );
}
