import type { Search } from '../../../search.ts';
import { number } from '../../format.ts';
import { count, names } from '../words.ts';

type None = object;
type Name = { name: string };
type Kind = { kind: string };
type Text = { text: string };

const named = (name: string | undefined): string => (name ? ` called "${name}"` : '');

export const searchProblems = {
  alreadyStored: ({ key }: { key: string }) =>
    `${key} is stored already. Upload again, and choose what happens where a key exists.`,
  sourceSkipped: ({ name }: Name) =>
    `An index or a counter reads "${name}", which the mapping leaves out. Store it; it need not be indexed.`,
  tooManySources: ({ name }: Name) =>
    `The word index "${name}" lists its fields by name, and theirs come to more than 1,500 bytes. Choose fewer, or shorten their names.`,
  geohashNeedsPoint: ({ name }: Name) => `A geohash is made from one geo point, and "${name}" is not mapped as one.`,
  sumNeedsNumbers: ({ name }: Name) => `A counter adds up "${name}". Map it as a property of type integer or double.`,
  counterKindTaken: ({ kind }: Kind) => `Each counter needs a kind of its own, and ${kind} is in use in this mapping.`,
  countedInPart: ({ counter }: { counter: string }) =>
    `${counter} has only this job's changes, and not the entities that were stored before. To count them all, copy the kind in place with this counter.`,
  countedBefore: ({ counter }: { counter: string }) =>
    `${counter} still counts entities that were deleted before this job. To count only those that are stored, copy the kind in place with this counter.`,
  countersBehind: (_: None) => 'The last rows that this job wrote have not been added to its counters.',
  noWordIndex: ({ kind, name }: Kind & Partial<Name>) =>
    `No word index${named(name)} was found in ${kind}. Upload it, or copy it in place, with a property of type "words".`,
  noGeohash: ({ kind, name }: Kind & Partial<Name>) =>
    `No distance index${named(name)} was found in ${kind}. Upload it, or copy it in place, with a property of type "geohash".`,
  severalIndexes: ({ kind, indexes }: Kind & { indexes: readonly string[] }) =>
    `${kind} has the indexes ${names(indexes)}. Choose the one to search.`,
  searchOneKind: (_: None) => 'A search takes one kind at a time.',
  noSuchProperty: ({ name }: Name) =>
    `An index or a counter reads "${name}", and no entity has such a property. Check its spelling.`,
  noWordsGiven: ({ text }: Text) => `There is no word to search for in "${text}".`,
  badPoint: ({ text }: Text) =>
    `"${text}" is not a place. Give a latitude from -90 to 90 and then a longitude from -180 to 180, such as 39.9,116.4.`,
  badDistance: ({ text }: Text) => `"${text}" is not a distance. Give one with its unit, such as 500m, 5km or 3mi.`,
  notACounter: ({ kind }: Kind) =>
    `${kind} holds no shards of a counter. Give the kind that is named under "counters".`,
};

export const searchRemedies = {
  severalIndexes: () => 'Use --index PROPERTY.',
};

export const search = {
  help: {
    search: 'find entities by their words, or by their distance from a place',
    counter: "show a sharded counter's totals",
    kind: 'the kind to search',
    counterKind: "the counter's kind",
    group: 'show only the total of this group',
    heading: 'Search:',
    words: 'entities that have all these words',
    near: 'entities around this place, nearest first',
    within: 'how far from it, such as 500m, 5km or 3mi',
    index: 'the index to search, where the kind has several',
    limit: 'at most this many results',
  },

  expected: {
    kind: 'Name a kind',
    search: 'Give --words TEXT, or --near LAT,LON with --within DISTANCE',
    circle: 'Give --near LAT,LON and --within DISTANCE together',
  },

  found: (amount: number, isLimited: boolean) =>
    isLimited && amount > 0 ? `The first ${count(amount, 'result')}` : count(amount, 'result'),
  describe: ({ words, near, within }: Search) =>
    ['Entities', words && `with the words "${words}"`, near && `within ${within} of ${near}`].filter(Boolean).join(' '),

  words: 'Words',
  wordsExample: 'All of these words',
  near: 'Near',
  nearExample: 'latitude, longitude',
  within: 'Within',
  index: 'Index',
  submit: 'Search',
  clear: 'Clear search',
  searching: 'Searching…',
  results: 'Search results',
  nothingFound: 'Nothing was found.',
  showMore: 'Show more',
  plot: (amount: number, radius: string) =>
    `${count(amount, 'result')} within ${radius} of the centre, with north at the top`,
  north: 'N',

  totals: {
    title: 'Totals',
    shards: 'Shards',
    view: 'View',
    group: 'Group',
    total: 'Total',
    noGroup: '(no value)',
    all: 'All',
    summary: (total: string, groups: number) => `${total} in ${count(groups, 'group')}`,
    firstOnly: (shown: number) => `These are the largest ${number(shown)}. "longshore counter" prints them all.`,
  },

  derived: {
    title: 'Search and count',
    words: 'Word search',
    geohash: 'Distance search',
    counter: 'Counter',
    noText: 'There is no text to index.',
    noPoint: 'There is no geo point to index.',
    options: 'Choose fields…',
    wordsFrom: (name: string) => `Words in "${name}" come from`,
    pointOf: (name: string) => `The point behind "${name}"`,
    counterKind: 'Counter kind',
    by: 'For each',
    oneTotal: 'One total',
    sum: 'Adds up',
    rows: 'Rows',
    shards: 'Shards',
    addCounter: 'Add a counter',
    remove: 'Remove',
    done: 'Done',
  },
};
