import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as fc from 'fast-check';
import { afterEach, beforeEach } from 'vitest';
import { isolateEnvironment } from './environment.ts';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_270_102) });

isolateEnvironment();

beforeEach(() => {
  process.env.LONGSHORE_HOME = fs.mkdtempSync(path.join(os.tmpdir(), 'longshore-test-'));
  process.env.CLOUDSDK_CONFIG = path.join(process.env.LONGSHORE_HOME, 'gcloud');
});
afterEach(() => fs.rmSync(process.env.LONGSHORE_HOME!, { recursive: true, force: true }));
