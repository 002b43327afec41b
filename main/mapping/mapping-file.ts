import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { geohashRuleSchema, isIndexRule, wordsRuleSchema } from '../../common/derived-rules.ts';
import {
  type Mapping,
  MAPPING_VERSION,
  mappingFields,
  PROPERTY_TYPES,
  propertyRuleSchema,
} from '../../common/mapping.ts';
import { Failure } from '../../common/problems.ts';

const MAX_FILE_BYTES = 8 * 1024 * 1024;
/** Fields that name columns, kinds or patterns, where YAML would turn `2019` or `true` into something else. */
const TEXT_FIELDS = new Set<unknown>([
  'from',
  'kind',
  'fromKind',
  'latitude',
  'longitude',
  'skip',
  'columns',
  'split',
  'format',
  'template',
  'of',
  'by',
  'sum',
  'value',
  'default',
  'items',
  'findAll',
  'steps',
  'hook',
  'outputFormat',
  'fileName',
  'filter',
  'file',
  'on',
  'to',
  'as',
  'column',
  'separator',
  'optionalColumns',
  'member',
  'sheet',
  'table',
  'fromKinds',
  'fromNamespace',
]);

const typeSchema = z.enum([...PROPERTY_TYPES, 'words', 'geohash']);
const ruleSchema = z.discriminatedUnion('type', [propertyRuleSchema, wordsRuleSchema, geohashRuleSchema], {
  // An enum's own complaint lists the types, and does not speak of a "discriminator".
  error: ({ code }) => (code === 'invalid_union' ? typeSchema.safeParse(null).error!.issues[0]!.message : undefined),
});

export const mappingFileSchema = z.strictObject({
  longshore: z.literal(MAPPING_VERSION),
  ...mappingFields,
  properties: z.record(z.string(), ruleSchema).default({}),
});

/** Where a download leaves its mapping, and where an upload looks for one. */
export const mappingFileBeside = (file: string): string => `${file}.mapping.yaml`;

export const readMappingFile = async (file: string): Promise<Mapping> => parseMapping(await readYamlText(file), file);

export async function readYamlText(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    throw new Failure(
      error.code === 'ENOENT' ? { code: 'fileMissing', file } : { code: 'fileUnreadable', file, detail: error.message },
    );
  });
  if (bytes.length > MAX_FILE_BYTES || !isUtf8(bytes)) throw new Failure({ code: 'mappingNotUtf8', file });
  return bytes.toString();
}

export function parseMapping(text: string, file: string): Mapping {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, stringKeys: true, prettyErrors: false });
  const invalid = (offset: number, detail: string): Failure =>
    new Failure({ code: 'badMapping', file, line: lineCounter.linePos(offset).line || 1, detail });
  if (document.has('transformers')) throw new Failure({ code: 'configIsNoMapping', file });
  const [syntaxError] = document.errors;
  if (syntaxError) throw invalid(syntaxError.pos[0], syntaxError.message);
  if (Number(document.get('longshore')) > MAPPING_VERSION) throw new Failure({ code: 'newerFormat', file });

  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !TEXT_FIELDS.has(key.value) || !isNode(value) || isMap(value)) return;
      visit(value, { Scalar: (__, scalar) => void (scalar.value = scalar.source) });
    },
  });
  const parsed = mappingFileSchema.safeParse(document.toJS());
  if (!parsed.success) {
    const issue = mostSpecific(parsed.error.issues);
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path;
    throw invalid(
      offsetOf(document, path),
      `${issue.path.join('.')}${issue.path.length > 0 ? ': ' : ''}${issue.message}`,
    );
  }

  const { longshore: _, properties, ...rest } = parsed.data;
  const written = document.get('properties');
  const names = isMap(written) ? written.items.map(({ key }) => String(key)) : Object.keys(properties);
  const rules = names.map((name) => ({ name, ...properties[name]! }));
  const indexes = rules.filter((rule) => isIndexRule(rule));
  return { ...rest, properties: rules.filter((rule) => !isIndexRule(rule)), ...(indexes.length > 0 && { indexes }) };
}

/** An unknown key explains most other complaints. Of a union's branches, the nearest miss is the one meant. */
export function mostSpecific(issues: readonly z.core.$ZodIssue[]): z.core.$ZodIssue {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  if (issue.code !== 'invalid_union') return issue;
  const [nearest] = issue.errors
    .filter((branch) => branch.some(({ path, code }) => path.length > 0 || code === 'unrecognized_keys'))
    .toSorted((a, b) => a.length - b.length);
  const inner = nearest && mostSpecific(nearest);
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

/** Where a key is written, or else the nearest thing around it that is. */
export function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

export function formatMapping({
  source,
  join,
  filter,
  kind,
  parent,
  key,
  properties,
  indexes = [],
  ...rest
}: Mapping): string {
  const rules = new Map([...properties, ...indexes].map(({ name, ...rule }) => [name, rule]));
  const fields = { longshore: MAPPING_VERSION, source, join, filter, kind, parent, key, properties: rules, ...rest };
  const document = new Document(fields, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, collection, ancestors) {
      const isOneALine = ['properties', 'join', 'filter', 'output'].some((name) => collection === document.get(name));
      collection.flow = ancestors.length > 1 && !isOneALine;
    },
  });
  return document.toString({ lineWidth: 0 });
}
