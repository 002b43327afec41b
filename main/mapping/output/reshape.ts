// What is done to an entity between its arrival and the spool: the hook, the output columns, and blobs to files.
import { isList, namesInTemplate } from '../../../common/mapping.ts';
import { Failure, type ProblemCode } from '../../../common/problems.ts';
import type { Entity, Partition, Value } from '../../datastore/values.ts';
import { pythonSortKey, SORT_KEY, unfitForXml } from '../bulkloader/exporting.ts';
import { requireHooks } from '../bulkloader/running.ts';
import type { Attached } from '../conversions/attached.ts';
import { exchangeBlobs } from '../conversions/blob-files.ts';
import { routeOf, setAt, valueReader } from '../conversions/embedding.ts';
import { type ColumnChoice, isChosen } from '../census.ts';
import type { Misfit } from '../keys.ts';
import { blobWriter, columnSpooledAs, compileOutput, spooledName, type Subject } from './columns.ts';
import { isFiled, outputRules, type Shaping } from './download-mapping.ts';

type Filer = (subject: Subject, properties: Map<string, Value>) => void;

function filersOf(shaping: Shaping, attached: Attached | undefined): Filer[] {
  const { mapping, choice, shape, filesEveryBlob } = shaping;
  const filer = (
    name: string,
    fileName: string | undefined,
    asList: boolean,
  ): ((value: Value, subject: Subject) => Value) => {
    const write = blobWriter(name, shape?.blobName ?? fileName, attached);
    return (value, subject) => exchangeBlobs(value, asList, (bytes) => Buffer.from(write(bytes, subject))) as Value;
  };
  if (!mapping) {
    const file = filesEveryBlob ? filer('', undefined, false) : undefined;
    const fileEvery: Filer = (subject, properties) => {
      for (const [name, value] of subject.entity.properties)
        if (isChosen(name, choice)) properties.set(name, file!(value, subject));
    };
    return file ? [fileEvery] : [];
  }
  const rules = mapping.outputOnly ? [] : mapping.properties.filter((rule) => isFiled(rule, shaping));
  return rules.map((rule) => {
    const read = valueReader(rule);
    const file = filer(rule.name, rule.fileName, isList(rule));
    return (subject, properties) => {
      const value = read(subject.entity);
      if (value) setAt(properties, routeOf(rule), file(value, subject));
    };
  });
}

/** These are the fault of one entity, deep inside its column. Any other failure is the job's. */
const OF_ONE_ENTITY = new Set<ProblemCode>(['blobNotText', 'keyElsewhere']);

/** Undefined where entities are spooled as they are. */
export function compileReshaping(
  shaping: Shaping,
  home: Partition,
  attached: Attached | undefined,
): ((subject: Subject) => Entity | Misfit) | undefined {
  const settings = shaping.mapping?.bulkloader;
  requireHooks(settings, ['downloadRecord', 'output'], attached);
  const sortKey = pythonSortKey(settings, home);
  const outputs = outputRules(shaping).map(
    (rule) => [rule.column, compileOutput(rule, home, attached, settings)] as const,
  );
  const filers = filersOf(shaping, attached);
  const isOldXml = settings !== undefined && shaping.mapping?.writing?.format === 'xml';
  if (outputs.length === 0 && filers.length === 0 && !sortKey) return undefined;
  return (subject) => {
    const properties = new Map(shaping.mapping?.outputOnly ? [] : subject.entity.properties);
    let column: string | undefined;
    try {
      for (const [name, output] of outputs) {
        column = name;
        const value = output(subject);
        if (value && 'code' in value) return { column, problem: value };
        const unfit = value && isOldXml && unfitForXml(value);
        if (unfit) return { column, problem: unfit };
        if (value) properties.set(spooledName(name), value);
      }
      column = undefined;
      const rank = sortKey?.(subject.entity);
      if (rank && 'code' in rank) return { column, problem: rank };
      if (rank) properties.set(SORT_KEY, rank);
      for (const file of filers) file(subject, properties);
    } catch (error) {
      if (error instanceof Failure && OF_ONE_ENTITY.has(error.problem.code)) return { column, problem: error.problem };
      throw error;
    }
    return { key: subject.entity.key, properties };
  };
}

/** Every path that may lead along a key. */
export function pathsOf(shaping: Pick<Shaping, 'mapping' | 'shape'>): string[] {
  const rules = outputRules(shaping);
  return [
    ...rules.flatMap(({ column, from = column, template, value }) =>
      template === undefined && value === undefined ? [from] : namesInTemplate(template),
    ),
    ...[...rules, ...(shaping.mapping?.properties ?? []), { fileName: shaping.shape?.blobName }].flatMap(
      ({ fileName }) => namesInTemplate(fileName),
    ),
  ].filter((path) => path.includes('/'));
}

/** For outputs that take whole entities: the chosen properties and the output columns, under their headers. */
export function chosenProperties({ properties }: Entity, choice: ColumnChoice): Map<string, Value> {
  const headers = new Map(choice.columns?.map(({ property, header }) => [property, header]));
  const chosen = [...properties].filter(([name]) => isChosen(name, choice));
  return new Map(chosen.map(([name, value]) => [columnSpooledAs(name) ?? headers.get(name) ?? name, value]));
}
