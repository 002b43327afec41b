import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build, type Configuration } from 'electron-builder';
import { root } from './commands.ts';
import { buildDebianPackage } from './debian.ts';

const FUSES = {
  // The `longshore` command is Electron run as Node.
  runAsNode: true,
  enableNodeOptionsEnvironmentVariable: false,
  enableNodeCliInspectArguments: false,
  enableEmbeddedAsarIntegrityValidation: true,
  onlyLoadAppFromAsar: true,
  grantFileProtocolExtraPrivileges: false,
  // Flipping a fuse breaks Electron's own signature, and Apple silicon runs nothing unsigned.
  resetAdHocDarwinSignature: true,
} satisfies Configuration['electronFuses'];

/** The Electron that the set-up script installed, where the official one could not be downloaded. */
function installedElectron(): Configuration {
  const electronDist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!electronDist) return {};
  return {
    electronDist,
    electronVersion: readFileSync(path.join(electronDist, 'version'), 'utf8').trim().replace(/^v/, ''),
  };
}

function configuration(output: string): Configuration {
  return {
    appId: 'org.longshore.app',
    artifactName: '${productName}-${version}-${arch}.${ext}',
    directories: { output, buildResources: 'build/installer' },
    files: ['dist/**', 'bin/on-electron.js'],
    extraResources: [
      { from: 'LICENSE', to: 'licences/longshore.txt' },
      { from: 'dist/THIRD-PARTY.txt', to: 'licences/engine-libraries.txt' },
      { from: 'dist/renderer/THIRD-PARTY.txt', to: 'licences/window-libraries.txt' },
    ],
    npmRebuild: false,
    publish: null,
    electronFuses: FUSES,
    // build/debian.ts makes the package: electron-builder's would link the window, not the command, into /usr/bin.
    linux: { target: 'dir' },
    mac: {
      target: 'dmg',
      icon: 'build/installer/icon.svg',
      category: 'public.app-category.developer-tools',
      fileAssociations: [
        { ext: ['csv', 'tsv', 'xlsx', 'json', 'ndjson', 'xml'], name: 'Data file', role: 'Viewer', rank: 'Alternate' },
      ],
      extraResources: [{ from: 'build/installer/mac/longshore', to: 'bin/longshore' }],
    },
    win: {
      target: 'nsis',
      icon: 'build/installer/icon.svg',
      extraResources: [
        { from: 'build/installer/windows/longshore.cmd', to: 'bin/longshore.cmd' },
        { from: 'build/installer/windows/user-path.ps1', to: 'user-path.ps1' },
      ],
    },
    nsis: { include: 'build/installer/windows/installer.nsh', createDesktopShortcut: false },
    ...installedElectron(),
  };
}

/** Packs the built app into a folder under release/. Unlike an installer's, it lets Playwright's inspector attach. */
export async function packFolder(): Promise<void> {
  await build({
    projectDir: root,
    dir: true,
    publish: 'never',
    config: { ...configuration('release'), electronFuses: { ...FUSES, enableNodeCliInspectArguments: true } },
  });
}

/** Makes this system's installer of the built app, in release/installers/. */
export async function packInstaller(): Promise<void> {
  const output = path.join(root, 'release/installers');
  await build({ projectDir: root, publish: 'never', config: configuration(output) });
  if (process.platform === 'linux')
    buildDebianPackage(path.join(output, `linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`), output);
}
