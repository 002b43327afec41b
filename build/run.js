// The entry of every npm script. Plain JavaScript, because it may start on a Node too old to run TypeScript.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { NODE_ADVICE, NODE_MAJOR, nodeIsRecent, toolchainNode } from '../bin/node-version.js';

if (!nodeIsRecent && !existsSync(toolchainNode)) {
  console.error(`Installing Node.js ${NODE_MAJOR} into .toolchain/ with micromamba.`);
  const prefix = path.resolve(toolchainNode, '../..');
  const install = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `nodejs=${NODE_MAJOR}`];
  if (spawnSync('micromamba', install, { stdio: 'inherit' }).status !== 0) {
    console.error(NODE_ADVICE);
    process.exit(1);
  }
}

const node = nodeIsRecent ? process.execPath : toolchainNode;
process.env.PATH = path.dirname(node) + path.delimiter + process.env.PATH;
const tasks = path.join(import.meta.dirname, 'tasks.ts');
process.exit(spawnSync(node, [tasks, ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1);
