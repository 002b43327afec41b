// After a change to a command or to the mapping, run: npm test -- references --update
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { commandReference, mappingJsonSchema, mappingReference } from '../support/references.ts';

test.each([
  ['commands.md', commandReference],
  ['mapping-reference.md', mappingReference],
  [
    'mapping.schema.json',
    () => `${JSON.stringify({ title: 'Longshore mapping', ...mappingJsonSchema() }, undefined, 2)}\n`,
  ],
])('docs/%s is what its definitions give', async (name, generate) => {
  await expect(generate()).toMatchFileSnapshot(`../../docs/${name}`);
});

test('every link between pages leads to a file', () => {
  const root = path.resolve(import.meta.dirname, '../..');
  const broken = fs
    .globSync(['*.md', 'docs/**/*.md'], { cwd: root })
    .flatMap((page) =>
      [...fs.readFileSync(path.join(root, page), 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
        .filter(([, link]) => !fs.existsSync(path.join(root, path.dirname(page), link!)))
        .map(([, link]) => `${page}: ${link}`),
    );
  expect(broken).toEqual([]);
});
