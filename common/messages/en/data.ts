import { list, number } from '../format.ts';
import { count, entities } from './words.ts';

/** Browsing, and the jobs on stored entities. */
export const data = {
  kinds: 'Kinds',
  typeKind: 'Type a kind',
  typeKinds: 'Type a kind, then Enter',
  allKinds: 'All kinds',
  firstEntities: 'The first entities',
  refresh: 'Refresh',
  unsort: 'Do not sort',
  notIndexed: (property: string) => `No entity has an indexed value of ${property} to sort by.`,
  count: (amount: number) => entities(amount),
  orMore: 'or more: this store cannot count quickly',
  everyEntity: 'with no filter',
  atLeast: (amount: number) => `at least ${entities(amount)}`,
  counting: 'counting…',
  noKinds: 'Nothing is stored here yet',
  noKindsNote: 'Upload a file, or choose another connection or namespace.',
  chooseKind: 'Choose a kind',
  cannotListNote: 'This store cannot list its kinds, so type the name of one above.',
  download: 'Download…',
  copy: 'Copy…',
  delete: 'Delete…',

  filter: {
    title: 'Filter',
    add: 'Add a condition',
    remove: 'Remove the condition',
    property: 'Property',
    operator: 'Comparison',
    type: 'Type of the value',
    value: 'Value',
    joins: { AND: 'and', OR: 'or' },
    join: 'How the conditions combine',
    asText: 'Write it in GQL',
    build: 'Use the builder',
    text: 'Filter in GQL',
    example: "size > 3 AND city IN ('Oslo', 'Rome')",
    apply: 'Apply',
    commas: 'With commas between',
  },

  downloading: {
    steps: ['Entities', 'Columns', 'Review'],
    format: 'Format',
    formats: { csv: 'CSV', entities: 'Datastore entities' },
    formatNotes: {
      csv: 'Opens in Excel. Its mapping is saved beside it, so it uploads back unchanged.',
      entities: "Datastore's own JSON, one entity a line, which loses nothing.",
    },
    columns: 'Columns',
    property: 'Property',
    header: 'Header in the file',
    example: 'Example',
    order: 'Order',
    include: (property: string) => `Include ${property}`,
    headerOf: (property: string) => `Header for ${property}`,
    up: (property: string) => `Move ${property} up`,
    down: (property: string) => `Move ${property} down`,
    others: 'Also any property that is not among these first entities',
    everyColumn: (kinds: number) =>
      `Every property of the ${count(kinds, 'kind')} is written. In CSV, each kind is a file of its own.`,
    noKey: 'Without its key, an entity cannot be uploaded back onto itself.',
    start: 'Download…',
    replace: 'Replace it',
    from: (kinds: readonly string[], target: string) =>
      `${list(kinds.slice(0, 4))}${kinds.length > 4 ? '…' : ''} from ${target}`,
  },

  copying: {
    title: (kind: string) => `Copy ${kind}`,
    steps: ['Destination', 'Review'],
    to: 'Copy to',
    mapping: 'Through a mapping',
    mappingNote:
      'Optional. Its columns are the properties, and those that it does not name are kept. With the same destination, the kind is changed in place.',
    removeMapping: 'Remove',
    notEmpty: (kind: string) => `${kind} already holds entities there.`,
    inPlace: (kind: string) => `${kind} is changed in place, with a copy of each entity kept for undo.`,
    start: (target: string) => `Copy to ${target}`,
  },

  deleting: {
    title: (kind: string) => `Delete from ${kind}`,
    first: 'The first entities that will be deleted',
    undoable: 'A copy of each is kept on this computer for 30 days, so this can be undone.',
    notUndoable: 'This cannot be undone.',
    typeKind: (kind: string) => `This is Google Cloud. Type ${kind} to go on`,
    start: (amount: number) => `Delete ${number(amount)} ${amount === 1 ? 'entity' : 'entities'}`,
  },
};
