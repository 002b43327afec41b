import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as fc from 'fast-check';
import { afterEach, beforeEach } from 'vitest';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_270_102) });

// Nothing of the user's own may reach a test.
for (const name of Object.keys(process.env)) {
  if (/^(?:\w+_proxy|GRPC_\w+|DATASTORE_\w+|GOOGLE_\w+|LC_\w+|LANGUAGE)$/i.test(name)) delete process.env[name];
}
Object.assign(process.env, { METADATA_SERVER_DETECTION: 'none', LANG: 'en_US.UTF-8' });

beforeEach(() => {
  process.env.LONGSHORE_HOME = fs.mkdtempSync(path.join(os.tmpdir(), 'longshore-test-'));
  process.env.CLOUDSDK_CONFIG = path.join(process.env.LONGSHORE_HOME, 'gcloud');
});
afterEach(() => fs.rmSync(process.env.LONGSHORE_HOME!, { recursive: true, force: true }));
