// Loaded into each timed process, to report its peak resident memory.
import fs from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => fs.writeSync(3, String(process.resourceUsage().maxRSS * 1024)));
