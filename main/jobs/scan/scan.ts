import { formatKeyPath, type KeyPath, parseKeyPath } from '../../../common/key-path.ts';
import { Failure } from '../../../common/problems.ts';
import { type Filter, inequalityProperties } from '../../datastore/filter/filter.ts';
import type { Encoded } from '../../datastore/store.ts';
import type { Timestamp } from '../../datastore/values.ts';
import { pathOf } from '../../datastore/wire/decode.ts';
import { CONCURRENCY } from '../../pacing/capacity.ts';
import { type PageRead, readPage } from '../crew.ts';
import type { Link } from '../reads.ts';
import { evenlySpaced, guessKeysAfter, splitPointsAmong } from './split.ts';

const FIRST_PAGE_ROWS = 50;
const MAX_PAGE_ROWS = 500;
const PAGE_BYTES = 1024 * 1024;
const UNIT = { rows: 3000, bytes: 2 * 1024 * 1024, milliseconds: 250 };
const MAX_SPLITS_A_PAGE = 16;
/** Apache Beam's figure: this many scattered keys for each range make the ranges about equal. */
const SCATTER_PER_RANGE = 32;
/** The service keeps the past hour. */
const SNAPSHOT_LIFE_MS = 55 * 60_000;

/** What is left to read of one kind, or of one range of its keys. Keys are spelled and cursors are in base64. */
interface Stretch {
  readonly kind: string;
  readonly after?: string | undefined;
  readonly upTo?: string | undefined;
  readonly cursor?: string | undefined;
}

export interface ScanPosition {
  readonly stretches: readonly Stretch[];
  /** The moment that is read, and when it was first read by this computer's clock. */
  readonly snapshot: { readonly readTime: Timestamp; readonly takenAt: number } | 'outlived' | 'none' | 'wanted';
}

export interface ScanRequest {
  readonly kinds: readonly string[];
  readonly filter?: Filter | undefined;
  readonly keysOnly?: boolean | undefined;
  readonly snapshot?: boolean;
  /** Reads count against the caps, as they do in a job that writes nothing. */
  readonly paced?: boolean;
  /** Workers may keep the entities, and send only their keys. */
  readonly mayPark?: boolean;
}

export interface ScannedPage extends Pick<PageRead, 'bytes' | 'whole'> {
  readonly kind: string;
  readonly entities: readonly Encoded[];
  /** Which of `whole` have been left out of `entities`, since an earlier page had them. */
  readonly repeats?: readonly number[];
}

export interface Scanned {
  readonly pages: readonly ScannedPage[];
  readonly next: ScanPosition;
}

const pathIn = (text: string | undefined): KeyPath | undefined => (text === undefined ? undefined : parseKeyPath(text));

/** Reads ranges of keys side by side, and asks for a page only while its consumer has room for one. */
export class Scan {
  readonly #link: Link;
  readonly #request: ScanRequest;
  readonly #isInKeyOrder: boolean;
  readonly #waiting: Stretch[];
  readonly #asked = new Map<Stretch, Promise<unknown>>();
  readonly #arrived: { stretch: Stretch; page: PageRead }[] = [];
  readonly #entityBytes = new Map<string, number>();
  readonly #scattered = new Set<string>();
  #snapshot: ScanPosition['snapshot'];

  constructor(link: Link, request: ScanRequest, from: ScanPosition | undefined) {
    this.#link = link;
    this.#request = request;
    this.#isInKeyOrder = inequalityProperties(request.filter).length === 0;
    this.#waiting = from ? [...from.stretches] : request.kinds.map((kind) => ({ kind }));
    this.#snapshot = from?.snapshot ?? (request.snapshot ? 'wanted' : 'none');
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Scanned> {
    while (this.#waiting.length + this.#asked.size > 0) {
      const pages: ScannedPage[] = [];
      const size = { rows: 0, bytes: 0, until: performance.now() + UNIT.milliseconds };
      do {
        await this.#askForMore();
        if (this.#arrived.length === 0) await Promise.race(this.#asked.values());
        const { stretch, page } = this.#arrived.shift()!;
        await this.#advance(stretch, page);
        const { entities, bytes, whole } = page;
        if (entities.length > 0) pages.push({ kind: stretch.kind, entities, bytes, whole });
        size.rows += page.entities.length;
        size.bytes += page.entities.length * this.#entityBytes.get(stretch.kind)!;
      } while (
        this.#waiting.length + this.#asked.size > 0 &&
        size.rows < UNIT.rows &&
        !(size.bytes >= UNIT.bytes) &&
        performance.now() < size.until
      );
      if (!this.#link.courier.throttle.rateLimit()) await this.#askForMore();
      yield { pages, next: { stretches: [...this.#asked.keys(), ...this.#waiting], snapshot: this.#snapshot } };
    }
  }

  /** How many pages may be asked for and not yet consumed. */
  #width(): number {
    const { store, courier } = this.#link;
    // The first answer fixes the moment that all the others read.
    if (!store.isRemote || this.#snapshot === 'wanted') return 1;
    const { throttle } = courier;
    return Math.min(
      CONCURRENCY.most,
      1 + Math.ceil((throttle.rateLimit()?.rate ?? Infinity) / MAX_PAGE_ROWS),
      throttle.pace.bandwidth ? 2 : Infinity,
    );
  }

  async #askForMore(): Promise<void> {
    const { courier } = this.#link;
    while (this.#waiting.length > 0 && this.#asked.size < this.#width()) {
      const entityBytes = this.#entityBytes.get(this.#waiting[0]!.kind);
      const pageBytes = Math.min(PAGE_BYTES, 4 * courier.throttle.evenRequestBytes());
      const wanted = entityBytes ? Math.min(MAX_PAGE_ROWS, Math.ceil(pageBytes / entityBytes)) : FIRST_PAGE_ROWS;
      const limit = this.#request.paced ? await courier.admitReads(wanted) : wanted;
      const stretch = this.#waiting.shift()!;
      const asking = this.#fetch(stretch, limit).then((page) => this.#arrived.push({ stretch, page }));
      // Its failure is thrown where it is awaited, if the scan is still going then.
      asking.catch(() => undefined);
      this.#asked.set(stretch, asking);
    }
  }

  async #fetch(stretch: Stretch, limit: number): Promise<PageRead> {
    const { store, courier, crew = { readPage } } = this.#link;
    const { filter, keysOnly, mayPark = false } = this.#request;
    const range = { after: pathIn(stretch.after), upTo: pathIn(stretch.upTo) };
    const query = {
      kind: stretch.kind,
      filter,
      keysOnly,
      limit,
      range,
      cursor: stretch.cursor === undefined ? undefined : Buffer.from(stretch.cursor, 'base64'),
    };
    const readTime = (): Timestamp | undefined => {
      if (typeof this.#snapshot === 'object' && Date.now() - this.#snapshot.takenAt > SNAPSHOT_LIFE_MS)
        this.#snapshot = 'outlived';
      return typeof this.#snapshot === 'object' ? this.#snapshot.readTime : undefined;
    };
    const wasInSnapshot = typeof this.#snapshot === 'object';
    try {
      const page = await courier.call(
        [],
        (deadline) => crew.readPage(store, { ...query, readTime: readTime() }, deadline, mayPark),
        limit * (this.#entityBytes.get(stretch.kind) ?? 0),
      );
      const { bytes } = page;
      if (bytes > 0) this.#entityBytes.set(stretch.kind, bytes / page.entities.length);
      courier.noteReceived(bytes);
      return page;
    } catch (error) {
      if (
        !wasInSnapshot ||
        !(error instanceof Failure) ||
        error.problem.code !== 'storeRefused' ||
        !/read.?time|too old/i.test(error.problem.detail)
      )
        throw error;
      this.#snapshot = 'outlived';
      return this.#fetch(stretch, limit);
    }
  }

  async #advance(stretch: Stretch, { entities, cursor, readTime }: PageRead): Promise<void> {
    const { kind, upTo } = stretch;
    if (this.#snapshot === 'wanted') this.#snapshot = readTime ? { readTime, takenAt: Date.now() } : 'none';
    this.#asked.delete(stretch);
    if (!cursor) return;
    if (!this.#isInKeyOrder || entities.length === 0) {
      this.#waiting.unshift({ ...stretch, cursor: Buffer.from(cursor).toString('base64') });
      return;
    }
    // Going on from the last key, and not from the cursor, works however long the job is paused.
    const last = pathOf(entities.at(-1)!);
    const bounds = [last, ...(await this.#splitPoints(stretch, entities, last))].map(formatKeyPath);
    this.#waiting.unshift(...bounds.map((after, at) => ({ kind, after, upTo: bounds[at + 1] ?? upTo })));
  }

  async #splitPoints({ kind, upTo }: Stretch, entities: readonly Encoded[], last: KeyPath): Promise<KeyPath[]> {
    const { store, courier } = this.#link;
    const idle = this.#width() - this.#asked.size - this.#waiting.length - 1;
    if (
      idle <= 0 ||
      (entities.length < FIRST_PAGE_ROWS && this.#entityBytes.get(kind)! * entities.length < PAGE_BYTES / 2)
    )
      return [];
    if (!this.#scattered.has(kind)) {
      this.#scattered.add(kind);
      const keys = await courier.call([], (deadline) => store.scatter(kind, SCATTER_PER_RANGE * idle, deadline));
      if (keys.length > 0)
        return splitPointsAmong(keys, last, pathIn(upTo), Math.min(idle, Math.ceil(keys.length / SCATTER_PER_RANGE)));
    }
    const page = [entities[0]!, ...evenlySpaced(entities, FIRST_PAGE_ROWS)].map(pathOf);
    return splitPointsAmong(guessKeysAfter([...page, last]), last, pathIn(upTo), Math.min(idle, MAX_SPLITS_A_PAGE));
  }
}
