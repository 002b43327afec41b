import { names } from '../words.ts';

type None = object;
type Name = { name: string };
type Kind = { kind: string };
type Text = { text: string };

export const searchProblems = {
  alreadyStored: ({ key }: { key: string }) =>
    `${key} is stored already. Upload again, and choose what happens where a key exists.`,
  sourceSkipped: ({ name }: Name) =>
    `An index or a counter reads "${name}", which the mapping leaves out. Store it; it need not be indexed.`,
  geohashNeedsPoint: ({ name }: Name) => `A geohash is made from one geo point, and "${name}" is not mapped as one.`,
  sumNeedsNumbers: ({ name }: Name) => `A counter adds up "${name}". Map it as a property of type integer or double.`,
  counterKindTaken: ({ kind }: Kind) => `Each counter needs a kind of its own, and ${kind} is in use in this mapping.`,
  countersBehind: (_: None) => 'The last rows that this job wrote have not been added to its counters.',
  noWordIndex: ({ kind }: Kind) =>
    `No word index was found in ${kind}. Upload it, or copy it in place, with a property of type "words".`,
  noGeohash: ({ kind }: Kind) =>
    `No distance index was found in ${kind}. Upload it, or copy it in place, with a property of type "geohash".`,
  severalIndexes: ({ kind, indexes }: Kind & { indexes: readonly string[] }) =>
    `${kind} has the indexes ${names(indexes)}. Choose the one to search.`,
  noWordsGiven: ({ text }: Text) => `There is no word to search for in "${text}".`,
  badPoint: ({ text }: Text) =>
    `"${text}" is not a place. Give a latitude from -90 to 90 and then a longitude from -180 to 180, such as 39.9,116.4.`,
  badDistance: ({ text }: Text) => `"${text}" is not a distance. Give one with its unit, such as 500m, 5km or 3mi.`,
  notACounter: ({ kind }: Kind) =>
    `${kind} holds no shards of a counter. Give the kind that is named under "counters".`,
};

export const search = {};
