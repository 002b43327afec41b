import { z } from 'zod';

export const pythonSchema = z
  .string()
  .min(1)
  .optional()
  .describe("A bulk loader transform, such as db.Text, which Longshore's own sealed interpreter works out");

/** Marks a mapping that was made from a bulkloader.yaml, and holds what its expressions may ask about. */
export const bulkloaderSchema = z
  .strictObject({
    imports: z.record(z.string(), z.string()).optional().describe('Other names for modules'),
    partition: z.string().optional().describe('What stands before the project in a urlsafe key, such as s~'),
    authDomain: z.string().optional().describe('For users.User: gmail.com unless set'),
    sortKey: pythonSchema.describe('A function of the entity, by whose result a download is sorted'),
    hooks: z
      .array(z.enum(['record', 'downloadRecord', 'output']))
      .optional()
      .describe("The hooks that stand for the config's own functions, without which a job does not start"),
    state: z
      .partialRecord(z.enum(['filename', 'loader_opts', 'exporter_opts']), z.string())
      .optional()
      .describe('What bulkload_state tells an expression'),
  })
  .optional()
  .describe('As in the bulk loader, a column that the file lacks reads as null');

export type BulkloaderSettings = NonNullable<z.infer<typeof bulkloaderSchema>>;
