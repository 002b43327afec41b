import { formatKeyPath } from '../../../common/key-path.ts';
import { Failure } from '../../../common/problems.ts';
import { type Entity, type Key, samePartition } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { encode, writeKey } from '../../datastore/wire/encode.ts';
import { entitySize, LIMITS } from '../../datastore/limits.ts';
import { type Follow, valueAt } from '../../mapping/output/paths.ts';
import { callInChunks, type Link } from '../reads.ts';

const CACHE_BYTES = 32 * 1024 * 1024;
const BYTES_AN_ENTRY = 400;
/** So many are asked for side by side. More could hold too much at once, since an entity may have a megabyte. */
const KEYS_AT_ONCE = 2 * LIMITS.keysPerCall;

const sizeOf = (entity: Entity | undefined): number => BYTES_AN_ENTRY + (entity ? entitySize(entity) : 0);

export const canLookUp = ({ store }: Link, { partition, path }: Key): boolean =>
  samePartition(partition, store.partition) && path.every(({ id }) => id !== undefined);

export async function lookUp({ store, courier }: Link, keys: readonly Key[]): Promise<(Entity | undefined)[]> {
  const encoded = keys.map((key) => encode(writeKey, key));
  const found = await callInChunks(courier, encoded, (some, deadline) => store.lookup(some, deadline));
  return found.map((entity) => entity && decodeEntity(entity));
}

/** The entities that a download's keys point at: looked up in batches, and remembered while there is room. */
export class Followed {
  readonly #link: Link;
  readonly #paths: readonly string[];
  /** Least recently used first. A key that points at nothing is remembered too. */
  readonly #cache = new Map<string, Entity | undefined>();
  #bytes = 0;

  constructor(link: Link, paths: readonly string[]) {
    this.#link = link;
    this.#paths = paths;
  }

  /** Throws a `Failure` for a key into another namespace, database or project, which this store does not read. */
  readonly follow: Follow = (key) => {
    if (!canLookUp(this.#link, key)) throw new Failure({ code: 'keyElsewhere', key: formatKeyPath(key.path) });
    return this.#cache.get(formatKeyPath(key.path));
  };

  /** After this, and until it is called again, `follow` knows every key on the paths from these entities. */
  async fetchFor(entities: readonly Entity[]): Promise<void> {
    this.#trim();
    for (let missing = this.#missing(entities); missing.length > 0; missing = this.#missing(entities))
      for (let at = 0; at < missing.length; at += KEYS_AT_ONCE) await this.#fetch(missing.slice(at, at + KEYS_AT_ONCE));
  }

  #missing(entities: readonly Entity[]): Key[] {
    const missing = new Map<string, Key>();
    const note: Follow = (key) => {
      if (!canLookUp(this.#link, key)) return undefined;
      const name = formatKeyPath(key.path);
      const known = this.#cache.get(name);
      if (this.#cache.delete(name)) this.#cache.set(name, known);
      else missing.set(name, key);
      return known;
    };
    for (const entity of entities) for (const path of this.#paths) valueAt(entity, path, note);
    return [...missing.values()];
  }

  async #fetch(keys: readonly Key[]): Promise<void> {
    const found = await lookUp(this.#link, keys);
    for (const [at, { path }] of keys.entries()) {
      const entity = found[at] && this.#wantedOf(found[at]);
      this.#cache.set(formatKeyPath(path), entity);
      this.#bytes += sizeOf(entity);
    }
  }

  #wantedOf({ key, properties }: Entity): Entity {
    return {
      key,
      properties: new Map([...properties].filter(([name]) => this.#paths.some((path) => path.includes(`/${name}`)))),
    };
  }

  #trim(): void {
    for (const [name, entity] of this.#cache) {
      if (this.#bytes <= CACHE_BYTES) return;
      this.#cache.delete(name);
      this.#bytes -= sizeOf(entity);
    }
  }
}
