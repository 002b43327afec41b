import fs from 'node:fs';
import path from 'node:path';
import type { Search } from '../../common/search.ts';
import type { UploadRequest } from '../../common/upload.ts';
import { counterTotals } from '../../main/jobs/counters/totals.ts';
import { createJob } from '../../main/jobs/history.ts';
import { connect } from '../../main/jobs/reads.ts';
import { createUndo, createVerify } from '../../main/jobs/review-plan.ts';
import { runJob } from '../../main/jobs/runner.ts';
import { find } from '../../main/jobs/search/find.ts';
import { planSelectionJob } from '../../main/jobs/selection-plan.ts';
import { openFile } from '../../main/jobs/upload/opened-file.ts';
import { createUpload, sourceFor } from '../../main/jobs/upload/plan.ts';
import { parseMapping } from '../../main/mapping/mapping-file.ts';
import { fileOf } from '../support/files.ts';
import type { Place } from '../support/places.ts';

const pace = { mode: 'fast' } as const;
let files = 0;

export const yamlOf = (body: string, kind = 'Item') => `longshore: 1\nkind: ${kind}\n${body}`;
export const mappingFlag = (body: string, kind?: string) => [
  '--mapping',
  fileOf(yamlOf(body, kind), `${files++}.yaml`),
];

export const csvOf = (header: string, rows: readonly (readonly (string | number)[])[]) =>
  [header, ...rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join())].join('\n');

/** So many different words, all starting with `stem`. */
export const manyWords = (count: number, stem = 'w') => Array.from({ length: count }, (_, at) => stem + at).join(' ');

/** Jobs and searches at a place, run in this process, which is many times quicker than starting the command. */
export function jobsAt({ target }: Place, kind = 'Item') {
  const selection = { target, kinds: [kind], pace };
  const run = async (job: object) =>
    runJob(createJob(await planSelectionJob({ ...selection, ...job } as never, undefined)));
  const create = async (csv: string, body: string, options: Partial<UploadRequest> = {}) => {
    const reading = { encoding: 'utf-8', delimiter: ',', headerRow: 1, totalsRow: 'keep' } as const;
    const request = { target, pace, duplicates: 'reject' as const, ...options };
    const opened = await openFile(fileOf(csv, `${files++}.csv`), reading);
    return createUpload(
      await sourceFor(opened, { ...request, mapping: parseMapping(yamlOf(body, kind), 'm') }),
      request,
    );
  };
  return {
    create,
    upload: async (...given: Parameters<typeof create>) => runJob(await create(...given)),
    copy: (body: string | undefined, more = {}) =>
      run({ type: 'copy', to: target, mapping: body && parseMapping(yamlOf(body, kind), 'm'), ...more }),
    remove: (more = {}) => run({ type: 'delete', ...more }),
    undo: async ({ id }: { id: string }) => runJob(await createUndo(id)),
    verify: ({ id }: { id: string }) => runJob(createVerify(id)),
    async search(search: Search) {
      using link = await connect(target);
      return await Array.fromAsync(find(link, { kind }, search), ({ entity, course }) => ({
        id: entity.key!.path.at(-1)!.id,
        ...course,
      }));
    },
    async idsWith(words: string) {
      return (await this.search({ words })).map(({ id }) => id as number).toSorted((a, b) => a - b);
    },
    async totals(counter: string) {
      using link = await connect(target);
      return Object.fromEntries((await counterTotals(link, counter)).groups.map(({ group, total }) => [group, total]));
    },
  };
}

export const DOCS = path.resolve(import.meta.dirname, '../../docs');

/** A page's fenced blocks, in order. */
export function blocksOf(page: string) {
  const text = fs.readFileSync(path.join(DOCS, page), 'utf8');
  return [...text.matchAll(/^```(\w+)\n([^]*?)^```$/gm)].map(([, language, code]) => ({
    language: language!,
    code: code!,
  }));
}
