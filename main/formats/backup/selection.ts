import type { Problem } from '../../../common/problems.ts';
import type { Part, Reading } from '../../../common/reading.ts';
import { entityToJson } from '../../datastore/json.ts';
import type { Key } from '../../datastore/values.ts';
import type { EntitySource } from '../rows.ts';
import { decodeEntityProto } from './entity-proto.ts';

/** Picks the chosen kinds and namespace out of a backup, and learns on the way what else it holds. */
export class Selection implements EntitySource {
  readonly batches: EntitySource['batches'];
  readonly #kinds = new Set<string>();
  readonly #namespaces = new Set<string>();
  readonly #reading: Reading;
  /** Namespaces are never merged, since their keys could collide. With no choice, the first is shown. */
  #namespace: string | undefined;
  #isComplete = false;

  constructor(reading: Reading, read: (selection: Selection) => EntitySource['batches']) {
    this.#reading = reading;
    this.#namespace = reading.fromNamespace;
    this.batches = this.#toTheEnd(read(this));
  }

  /** Whether to read what has this kind and namespace. Either may be unknown. */
  admits(kind: string | undefined, namespace: string | undefined): boolean {
    if (kind !== undefined) this.#kinds.add(kind);
    const isChosen = kind === undefined || (this.#reading.fromKinds?.includes(kind) ?? true);
    if (!isChosen || namespace === undefined) return isChosen;
    this.#namespaces.add(namespace);
    return namespace === (this.#namespace ??= namespace);
  }

  /** An EntityProto as a line of JSON, if it is chosen. Throws a `RangeError` if it is malformed. */
  lineOf(record: Uint8Array): string | undefined {
    const entity = decodeEntityProto(record, ({ path, partition }: Key) =>
      this.admits(path.at(-1)!.kind, partition.namespace),
    );
    if (!entity) return undefined;
    // Keys that name no project follow the data to where it is restored, as they do in Google's own import.
    const named = `"partitionId":{"projectId":${JSON.stringify(entity.key.partition.project)}`;
    return JSON.stringify(entityToJson(entity))
      .replaceAll(`${named},`, '"partitionId":{')
      .replaceAll(`${named}}`, '"partitionId":{}');
  }

  get parts(): Part[] {
    const kinds = [...this.#kinds].toSorted();
    return [
      { option: 'fromKinds', chosen: this.#reading.fromKinds ?? kinds, choices: kinds },
      {
        option: 'fromNamespace',
        chosen: this.doubt?.code === 'namespaceDoubt' ? [] : [this.#namespace ?? ''],
        choices: [...this.#namespaces].toSorted(),
      },
    ];
  }

  get doubt(): Problem | undefined {
    const { fromKinds, fromNamespace } = this.#reading;
    const namespaces = [...this.#namespaces].toSorted();
    if (fromNamespace === undefined && namespaces.length > 1) return { code: 'namespaceDoubt', choices: namespaces };
    if (!this.#isComplete) return undefined;
    const kind = fromKinds?.find((each) => !this.#kinds.has(each));
    if (kind !== undefined) return { code: 'kindNotInBackup', kind, choices: [...this.#kinds].toSorted() };
    const isMissing = fromNamespace !== undefined && namespaces.length > 0 && !this.#namespaces.has(fromNamespace);
    return isMissing ? { code: 'namespaceNotInBackup', namespace: fromNamespace, choices: namespaces } : undefined;
  }

  async *#toTheEnd(batches: EntitySource['batches']): EntitySource['batches'] {
    yield* batches;
    this.#isComplete = true;
  }
}
