import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'rolldown';

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;
const README_LICENCE = /^#*\s*licen[cs]e\s*$[^]*/im;

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const files = readdirSync(folder);
  const texts = files.filter((file) => LICENCE_FILE.test(file)).map(read);
  // Some packages have their licence only at the end of their README, and some only name it.
  const inReadme = files
    .filter((file) => /^readme\.md$/i.test(file))
    .map((file) => README_LICENCE.exec(read(file))?.[0]);
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : inReadme)].join('\n\n');
}

/** Writes, beside a bundle, the licence of each package that has something in it. */
export function licences(): Plugin {
  return {
    name: 'licences',
    writeBundle({ dir }, bundle) {
      const modules = Object.values(bundle).flatMap((output) => (output.type === 'chunk' ? output.moduleIds : []));
      const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id.replace('\0', '')) ?? []));
      const notices = new Set([...folders].map(noticeOf).sort());
      writeFileSync(path.join(dir!, 'THIRD-PARTY.txt'), `${[...notices].join(`\n\n${'='.repeat(80)}\n\n`)}\n`);
    },
  };
}
