// Writes a config from entities. A property gets the old functions where they bring every one of its values back
// exactly, and otherwise `longshore.cell`, which always does.
import { Document, type YAMLSeq, type Node } from 'yaml';
import { KEY_COLUMN } from '../../../common/mapping.ts';
import { say } from '../../../common/messages/index.ts';
import { sameValue } from '../../datastore/same-content.ts';
import type { Entity, Partition, Value } from '../../datastore/values.ts';
import { byName } from '../../datastore/wire/encode.ts';
import { nameColumns } from '../../formats/csv/header.ts';
import { CensusTaker, ruleFor } from '../census.ts';
import { isIndexed } from '../cells/plain.ts';
import { USER_MEANING } from '../python/text.ts';
import type { Item } from './config.ts';
import { MEANINGS } from './datastore-types.ts';
import { environment } from './environment.ts';
import { pythonOutput } from './exporting.ts';
import { literal } from './expressions.ts';
import { attempt } from './running.ts';
import { applyTransform } from './state.ts';
import { toValue } from './storing.ts';

type Transforms = Pick<Item, 'import_transform' | 'export_transform'>;

const PREAMBLE = [
  'base64',
  're',
  'google.appengine.ext.bulkload.transform',
  'google.appengine.ext.db',
  'google.appengine.api.users',
];
const ID_OR_NAME = 'transform.key_id_or_name_as_string';
const TIME_FORMAT = "'%Y-%m-%dT%H:%M:%S.%f'";
const CLASS_OF_MEANING = new Map<number, string>(
  Object.entries(MEANINGS).map(([name, meaning]) => [meaning, `db.${name}`]),
);

/** What suits a value of this type, in and out. */
function usualFor({ type, value, meaning, indexed }: Value): [string, string?] | undefined {
  if (meaning !== 0) return meaning === USER_MEANING ? ['users.User'] : [CLASS_OF_MEANING.get(meaning) ?? 'unicode'];
  switch (type) {
    case 'string':
      return ['unicode'];
    case 'integer':
      return ['int'];
    case 'double':
      return ['float'];
    case 'boolean':
      return ["transform.regexp_bool('true', re.IGNORECASE)"];
    case 'geo':
      return ['db.GeoPt'];
    case 'timestamp':
      return [`transform.import_date_time(${TIME_FORMAT})`, `transform.export_date_time(${TIME_FORMAT})`];
    case 'blob':
      return [`transform.${indexed ? 'bytestring' : 'blobproperty'}_from_base64`, 'base64.b64encode'];
    case 'key': {
      const { kind, id } = value.path[0]!;
      return [
        `transform.create_foreign_key(${literal(kind)}${typeof id === 'string' ? '' : ', key_is_id=True'})`,
        ID_OR_NAME,
      ];
    }
    default:
      return undefined;
  }
}

/** Learns of one property whether its usual transforms will do. */
class Trial {
  readonly #home: Partition;
  /** The ways in which it has been empty. */
  readonly #blanks = new Map<string, Value>();
  #first: Value | undefined;
  #usual: ReturnType<typeof usualFor>;
  #survives: ((value: Value) => boolean) | undefined;
  count = 0;

  constructor(home: Partition) {
    this.#home = home;
  }

  #roundTrip(read: string, write = 'str'): (value: Value | undefined) => boolean {
    const output = pythonOutput(write, undefined, this.#home);
    const transform = environment({}, this.#home)(read);
    const { indexed = true, empty } = transform.has.gives ?? {};
    return (value) => {
      const cell = output(value, { key: undefined, properties: new Map() });
      if ('code' in cell) return false;
      if (cell.value === '' && empty === 'omit') return value === undefined;
      const back = attempt(read, () => toValue(applyTransform(transform, cell.value as string, null), indexed));
      return value !== undefined && !('code' in back) && sameValue(back, value);
    };
  }

  add(value: Value): void {
    this.count++;
    if (value.type === 'null' || value.value === '') {
      this.#blanks.set(`${value.type} ${value.indexed} ${value.meaning}`, value);
      return;
    }
    if (!this.#first) {
      this.#first = value;
      this.#usual = usualFor(value);
      const [read, write] = this.#usual ?? [];
      this.#survives =
        read === undefined
          ? undefined
          : this.#roundTrip(isIndexed(value) ? read : `longshore.unindexed(${read})`, write);
    }
    if (!this.#survives?.(value)) this.#survives = undefined;
  }

  /** Undefined where the old functions would change a value. */
  transforms(entities: number): Transforms | undefined {
    if (this.#first && !this.#survives) return undefined;
    const [usual, write] = this.#usual ?? ['unicode'];
    const samples = [
      ...(this.#first ? [this.#first] : []),
      ...this.#blanks.values(),
      ...(this.count < entities ? [undefined] : []),
    ];
    // An empty cell in an edited file should not reject its row.
    const orNone = /^(?:unicode|db\.Text|transform\.(?:import|b))/.test(usual) ? [usual] : [];
    const read = [...orNone, `transform.none_if_empty(${usual})`, `longshore.omit_if_empty(${usual})`]
      .flatMap((each) => [each, `longshore.unindexed(${each})`])
      .find((each) => samples.every(this.#roundTrip(each, write)));
    return read === undefined
      ? undefined
      : { import_transform: read === 'unicode' ? undefined : read, export_transform: write };
  }
}

const both = (expression: string): Transforms => ({ import_transform: expression, export_transform: expression });

/** Takes the entities of one kind, and gives its transformer. */
export class KindStudy {
  readonly kind: string;
  readonly #home: Partition;
  readonly #taker = new CensusTaker();
  readonly #trials = new Map<string, Trial>();
  readonly #keySorts = new Set<'name' | 'id' | 'path'>();
  read = 0;

  constructor(kind: string, home: Partition) {
    this.kind = kind;
    this.#home = home;
  }

  add(entity: Entity): void {
    this.read++;
    this.#taker.count(entity);
    const [{ id } = { id: 0 }, ...below] = entity.key!.path;
    const sort = typeof id === 'string' ? id.trim() !== '' && 'name' : id! > 0 && 'id';
    this.#keySorts.add(below.length > 0 ? 'path' : sort || 'path');
    for (const [name, value] of entity.properties) {
      this.#trials.getOrInsertComputed(name, () => new Trial(this.#home)).add(value);
    }
  }

  #keyTransforms(): Transforms {
    if (this.#keySorts.size !== 1 || this.#keySorts.has('path')) return both("longshore.cell('key')");
    return {
      import_transform: this.#keySorts.has('id') ? 'transform.none_if_empty(int)' : undefined,
      export_transform: ID_OR_NAME,
    };
  }

  get propertyMap(): Item[] {
    const counts = new Map(this.#taker.census.properties);
    const names = [...this.#trials.keys()].toSorted(byName);
    const columns = nameColumns([...names, 'key']);
    const cell = (name: string): Transforms => {
      const { type, indexed, empty } = ruleFor(counts.get(name)!, this.read, { sorts: [] });
      return both(
        `longshore.cell(${literal(type)}${indexed === false ? ', indexed=False' : ''}${empty ? `, empty=${literal(empty)}` : ''})`,
      );
    };
    return [
      { property: KEY_COLUMN, external_name: columns.at(-1), ...this.#keyTransforms() },
      ...names.map((name, at) => ({
        property: name,
        external_name: columns[at],
        ...(this.#trials.get(name)!.transforms(this.read) ?? cell(name)),
      })),
    ];
  }
}

/** `sample` is the most that was read of any kind, where that was limited. */
export function formatConfig(studies: readonly KindStudy[], sample = Infinity): string {
  const words = say.bulkloader.generated;
  const transformers = studies.map(({ kind, propertyMap }) => ({ kind, connector: 'csv', property_map: propertyMap }));
  const modules = JSON.stringify(transformers).includes('longshore.') ? [...PREAMBLE, 'longshore'] : PREAMBLE;
  const document = new Document(
    { python_preamble: modules.map((name) => ({ import: name })), transformers },
    { schema: 'yaml-1.1' },
  );
  document.commentBefore = words.heading;
  for (const [at, node] of (document.get('transformers') as YAMLSeq<Node>).items.entries()) {
    const { read } = studies[at]!;
    Object.assign(node, { spaceBefore: at > 0, commentBefore: read < sample ? words.kind(read) : words.sampled(read) });
  }
  return document.toString({ lineWidth: 0 });
}
