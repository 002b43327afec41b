import { fileURLToPath } from 'node:url';

export const NODE_MAJOR = 24;
export const NODE_ADVICE = `Longshore needs Node.js ${NODE_MAJOR} or later and this is ${process.version}. Install it from https://nodejs.org.`;
export const nodeIsRecent = Number.parseInt(process.versions.node) >= NODE_MAJOR;

/** Where the set-up script puts a recent Node when the system's own is too old. */
export const toolchainNode = fileURLToPath(new URL('../.toolchain/node/bin/node', import.meta.url));
