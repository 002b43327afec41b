// Follows the parser through a file, outlining all of it and handing the records' elements to a builder.
import { SaxesParser, type SaxesTagPlain } from 'saxes';
import type { Encoding } from '../../../common/encodings.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { MAX_DEPTH, MAX_RECORD_LENGTH } from '../documents/input.ts';
import type { SourceRow } from '../rows.ts';
import { declareEntities } from './entities.ts';
import { bareAmpersandIn, breakOf, flawOf, isHarmless, lineEndsIn } from './faults.ts';
import { escapeAttribute, escapeName, OWN_NAMESPACE, referenceTo, splitName } from './names.ts';
import { isDeclaration, namespaceOf, Resolver, type Scope, withDeclaration } from './namespaces.ts';
import { type Outline, pathMatcher } from './outline.ts';
import { type Element, NAME_COLUMN, RecordBuilder } from './record.ts';

const SCHEMA_INSTANCE = 'http://www.w3.org/2001/XMLSchema-instance';

interface Level {
  readonly name: string;
  readonly outline: Outline;
  readonly scope: Scope;
  readonly start: number;
}

/** What a record needs around it to mean the same in another file. */
export interface Surroundings {
  readonly entities: string;
  readonly ancestors: readonly string[];
  readonly declarations: string;
}

export class Walker {
  readonly builder = new RecordBuilder();
  /** Taken from the first record. */
  surroundings: Surroundings | undefined;
  /** Longshore's own attributes on the root. */
  readonly notes = new Map<string, string>();
  readonly #parser = new SaxesParser();
  readonly #resolver = new Resolver();
  readonly #isRecord = new Map<Outline, boolean>();
  readonly #records: RegExp | undefined;
  readonly #namesRecords: boolean;
  readonly #encoding: Encoding;
  readonly #levels: Level[];
  #rows: SourceRow[] = [];
  #entities = '';
  /** The file's text from `#heldFrom`, which covers the open record, or else all since the last tag. */
  #held = '';
  #heldFrom = 0;
  #neededFrom = 0;
  #neededLine = 1;
  #flaw: { problem: Problem; at: number } | undefined;
  /** The parser closes an element before it says that the end tag was another's. */
  #lastRowEnd = -1;
  #isEnding = false;

  /** Without a `path` nothing is a record, and only the outline is made. */
  constructor(outline: Outline, path: string | undefined, encoding: Encoding) {
    this.#records = path === undefined ? undefined : pathMatcher(path);
    this.#namesRecords = path?.endsWith('*') ?? false;
    this.#encoding = encoding;
    this.#levels = [{ name: '', outline, scope: new Map(), start: 0 }];
    outline.count = 1;
    const parser = this.#parser;
    const onText = (text: string): void => {
      if (this.builder.isOpen) this.builder.text(text);
    };
    parser.on('opentag', (tag) => this.#open(tag));
    parser.on('closetag', () => this.#close());
    parser.on('text', onText);
    parser.on('cdata', onText);
    parser.on('error', (error) => this.#fail(error));
    parser.on('doctype', (doctype) => {
      this.#entities = declareEntities(doctype, parser.ENTITIES, () => parser.position);
    });
  }

  write(text: string): void {
    this.#held = this.#held.slice(this.#neededFrom - this.#heldFrom) + text;
    this.#heldFrom = this.#neededFrom;
    this.#parser.write(text);
    if (this.#heldFrom + this.#held.length - this.#neededFrom > MAX_RECORD_LENGTH)
      this.#break({ code: 'documentRecordTooLong', line: this.#neededLine, limit: MAX_RECORD_LENGTH });
  }

  end(): void {
    this.#isEnding = true;
    this.#parser.close();
  }

  /** Counts the elements that are still open, where only the start of a file is read. */
  stop(): void {
    for (const { outline, start } of this.#levels.splice(1)) outline.length += this.#neededFrom - start;
  }

  takeRows(): SourceRow[] {
    return this.#rows.splice(0);
  }

  #open({ name, attributes }: SaxesTagPlain): void {
    const { builder } = this;
    const parent = this.#levels.at(-1)!;
    if (this.#levels.length > MAX_DEPTH)
      throw new Failure({ code: 'documentTooDeep', line: this.#parser.line, limit: MAX_DEPTH });
    let { scope } = parent;
    let hasAttributes = false;
    for (const attribute in attributes) {
      if (isDeclaration(attribute)) scope = withDeclaration(scope, attribute, attributes[attribute]!);
      else hasAttributes = true;
    }
    // MySQL writes each column as <field name="…">.
    const column = builder.isOpen && name === 'field' && parent.name === 'row' ? attributes.name : undefined;
    const outline = this.#resolver.childOf(parent.outline, column ? escapeName(column) : name, scope);
    outline.count++;

    const startsRecord = !builder.isOpen && this.#passTag(outline);
    const element = startsRecord || builder.isOpen ? builder.open(outline) : undefined;
    if (startsRecord && this.#namesRecords) builder.attribute(NAME_COLUMN, outline.local);
    if (hasAttributes) {
      for (const attribute in attributes) {
        if (column && attribute === 'name') continue;
        const value = attributes[attribute]!;
        if (isDeclaration(attribute) || (attribute.includes(':') && this.#obeys(attribute, value, scope, element)))
          continue;
        const field = this.#resolver.childOf(outline, `@${attribute}`, scope);
        if (element) builder.attribute(field, value);
      }
    }
    this.#levels.push({ name, outline, scope, start: this.#parser.position - name.length });
    if (startsRecord) this.surroundings ??= this.#surroundings();
  }

  /** Moves on past a start tag outside any record, or back to its beginning if it starts one. */
  #passTag(outline: Outline): boolean {
    const { position, line } = this.#parser;
    const isRecord = this.#isRecord.getOrInsertComputed(outline, ({ path }) => this.#records?.test(path) ?? false);
    this.#neededFrom = position;
    this.#neededLine = line;
    if (isRecord) {
      const end = position - this.#heldFrom;
      const tag = this.#held.slice(this.#held.lastIndexOf('<', end - 1), end);
      this.#neededFrom -= tag.length;
      this.#neededLine -= lineEndsIn(tag);
    }
    if (this.#flaw && this.#flaw.at <= this.#neededFrom) this.#flaw = undefined;
    return isRecord;
  }

  /** Whether an attribute says how to read the file, and so is not data. */
  #obeys(attribute: string, value: string, scope: Scope, element: Element | undefined): boolean {
    const namespace = namespaceOf(attribute, scope);
    const { local } = splitName(attribute);
    if (namespace === OWN_NAMESPACE) {
      if (element && local === 'items') element.items = value;
      else if (this.#levels.length === 1) this.notes.set(local, value);
      return true;
    }
    if (namespace !== SCHEMA_INSTANCE && namespace !== 'xsi') return attribute === 'xml:space';
    if (element && local === 'nil') element.isNil = value === 'true' || value === '1';
    return local !== 'type';
  }

  #surroundings(): Surroundings {
    const ancestors = this.#levels.slice(1, -1);
    const declarations = [...(ancestors.at(-1)?.scope ?? [])]
      .filter(([, namespace]) => namespace !== OWN_NAMESPACE)
      .map(([prefix, namespace]) => ` xmlns${prefix && ':'}${prefix}="${escapeAttribute(namespace)}"`);
    return {
      entities: this.#entities,
      ancestors: ancestors.map(({ name }) => name),
      declarations: declarations.join(''),
    };
  }

  #close(): void {
    const { builder } = this;
    const { position, line } = this.#parser;
    const { outline, start } = this.#levels.pop()!;
    outline.length += position - start;
    if (builder.isOpen) {
      builder.close();
      if (builder.isOpen) return;
      let raw = this.#held.slice(this.#neededFrom - this.#heldFrom, position - this.#heldFrom);
      let flaw = this.#flaw?.problem;
      if (!raw.isWellFormed()) {
        // Kept as a reference that is rejected again, where UTF-8 would turn it into U+FFFD.
        raw = raw.replace(/\p{Surrogate}/gu, referenceTo);
        flaw = { code: 'badBytes', encoding: this.#encoding };
      }
      this.#rows.push({ line: this.#neededLine, raw, content: builder.finish(flaw) });
      this.#lastRowEnd = position;
    }
    this.#flaw = undefined;
    this.#neededFrom = position;
    this.#neededLine = line;
  }

  #fail(error: Error): void {
    const { position, line, column } = this.#parser;
    const detail = error.message.replace(/^\d+:\d+: /, '');
    if (isHarmless(detail)) return;
    const before = this.#held.slice(Math.max(0, position - this.#heldFrom - 80), position - this.#heldFrom);
    const flaw = this.#levels.length > 1 || detail.includes('entity') ? flawOf(detail, before, line) : undefined;
    if (flaw) {
      if (!this.#flaw || !this.builder.isOpen) this.#flaw = { problem: flaw, at: position };
      return;
    }
    if (this.#isEnding && this.#levels.length > 1) this.#break({ code: 'documentCutOff', line });
    if (this.#lastRowEnd === position && detail.includes('close tag')) this.#rows.pop();
    this.#break(breakOf(detail, before, line, column));
  }

  /** The parser takes all from a bare "&" to the next ";" for a name, and so fails far from the cause. */
  #break(problem: Problem): never {
    const end = this.#isEnding ? undefined : this.#parser.position - this.#heldFrom;
    const text = this.#held.slice(this.#neededFrom - this.#heldFrom, end);
    const ampersand = bareAmpersandIn(text);
    if (ampersand === undefined) throw new Failure(problem);
    throw new Failure({ code: 'xmlBareAmpersand', line: this.#neededLine + lineEndsIn(text.slice(0, ampersand)) });
  }
}
