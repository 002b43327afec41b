import fs from 'node:fs';
import path from 'node:path';
import iconv from 'iconv-lite';

export const scratch = (name: string) => path.join(process.env.LONGSHORE_HOME!, 'files', name);

/** Writes a file into the test's own folder. */
export function fileOf(content: string | Uint8Array, name = 'Item.csv', encoding = 'utf-8') {
  fs.mkdirSync(path.dirname(scratch(name)), { recursive: true });
  fs.writeFileSync(
    scratch(name),
    typeof content === 'string' ? iconv.encode(content, encoding, { addBOM: false }) : content,
  );
  return scratch(name);
}

export const lines = (header: string, count: number, line: (row: number) => string) =>
  `${[header, ...Array.from({ length: count }, (_, row) => line(row + 1))].join('\n')}\n`;
