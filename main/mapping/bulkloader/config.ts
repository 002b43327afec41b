// Reads a bulkloader.yaml and checks its shape. Its expressions stay text.
import { isMap, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { describeProblem, say } from '../../../common/messages/index.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { mostSpecific, offsetOf, readYamlText } from '../mapping-file.ts';

const text = z.string().optional();
const name = z.string().min(1);
const flag = z.stringbool({ truthy: ['true', 'yes', 'on'], falsy: ['false', 'no', 'off'] }).optional();
const dialect = z.strictObject({ delimiter: text, dialect: z.enum(['excel', 'excel-tab']).optional() }).optional();

const optionsSchema = z.strictObject({
  encoding: text,
  columns: text,
  column_list: z.array(z.string()).min(1).optional(),
  skip_import_header_row: flag,
  print_export_header_row: flag,
  import_options: dialect,
  export_options: dialect,
  xpath_to_nodes: text,
  style: z.enum(['element_centric', 'attribute_centric']).optional(),
  template: text,
  prolog: text,
  epilog: text,
  mode: z.enum(['text', 'nonewline', 'binary']).optional(),
});

const itemSchema = z
  .strictObject({
    property: name,
    external_name: name.optional(),
    import_template: text,
    import_transform: text,
    export_transform: text,
    default_value: text,
    export: z.array(z.strictObject({ external_name: name, export_transform: text })).optional(),
  })
  .refine((item) => [item.external_name, item.import_template, item.export].some((each) => each !== undefined), {
    error: () => say.bulkloader.expected.column,
  });

const transformerSchema = z
  .strictObject({
    name: text,
    kind: name.optional(),
    model: name.optional(),
    connector: z.string({ error: () => say.bulkloader.expected.connector }),
    connector_options: optionsSchema.default({}),
    property_map: z.array(itemSchema).default([]),
    use_model_on_export: flag,
    sort_key_from_entity: text,
    post_import_function: text,
    post_export_function: text,
  })
  .refine(({ kind, model }) => (kind === undefined) !== (model === undefined), {
    error: () => say.bulkloader.expected.kind,
  });

const configSchema = z.strictObject({
  python_preamble: z.array(z.strictObject({ import: name, as: name.optional() })).default([]),
  transformers: z.array(transformerSchema).min(1),
});

export type Transformer = z.infer<typeof transformerSchema>;
export type Item = z.infer<typeof itemSchema>;
export type Place = readonly (string | number)[];

export interface Config extends z.infer<typeof configSchema> {
  /** The problem, with the line of whatever is at that place in the file. */
  readonly locate: (place: Place, problem: Problem) => Problem;
}

export async function readConfig(file: string, shownAs = file): Promise<Config> {
  if (/\.py$/i.test(file)) throw new Failure({ code: 'configIsPython', file });
  return parseConfig(await readYamlText(file), shownAs);
}

/** Every setting is taken as it is spelled, where YAML 1.1 would make False of a column named `no`. */
export function parseConfig(yaml: string, file: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(yaml, { lineCounter, schema: 'failsafe', merge: true, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line || 1;
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const line = lineAt(syntaxError.pos[0]);
    const isPlaceholder = /TODO: fill in/.test(yaml.split('\n')[line - 1] ?? '');
    throw new Failure({
      code: 'badMapping',
      file,
      line,
      detail: isPlaceholder ? say.bulkloader.expected.filledIn : syntaxError.message,
    });
  }
  visit(document, {
    Pair(_, pair) {
      const { value } = pair;
      if (
        value === null ||
        (isScalar(value) && value.type === 'PLAIN' && /^(?:~|null|Null|NULL)?$/.test(value.source!))
      )
        pair.value = Object.assign(document.createNode(''), { value: undefined });
    },
  });
  const lineOf = (place: readonly PropertyKey[]): number => lineAt(offsetOf(document, place));
  const parsed = configSchema.safeParse(isMap(document.contents) ? document.toJS() : {});
  if (!parsed.success) {
    const issue = mostSpecific(parsed.error.issues);
    const place = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path;
    const setting = issue.path.findLast((step) => typeof step === 'string');
    throw new Failure({
      code: 'badMapping',
      file,
      line: lineOf(place),
      detail: [setting, issue.message].filter(Boolean).join(': '),
    });
  }
  return {
    ...parsed.data,
    locate: (place, problem) => ({ code: 'badMapping', file, line: lineOf(place), detail: describeProblem(problem) }),
  };
}
