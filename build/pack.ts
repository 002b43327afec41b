import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build, type Configuration } from 'electron-builder';
import { root } from './commands.ts';

/** The Electron that the set-up script installed, where the official one could not be downloaded. */
function installedElectron(): Configuration {
  const electronDist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!electronDist) return {};
  return {
    electronDist,
    electronVersion: readFileSync(path.join(electronDist, 'version'), 'utf8').trim().replace(/^v/, ''),
  };
}

/** Packs the built app into a folder under release/. */
export async function packFolder(): Promise<void> {
  await build({
    projectDir: root,
    dir: true,
    publish: 'never',
    config: {
      appId: 'org.longshore.app',
      directories: { output: 'release' },
      files: ['dist/**'],
      npmRebuild: false,
      ...installedElectron(),
    },
  });
}
