import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { type BrowserWindow, clipboard, dialog, type FileFilter, shell } from 'electron';
import { COMPRESSED_EXTENSIONS, EXTENSIONS as FORMAT_EXTENSIONS } from '../../common/formats.ts';
import { say } from '../../common/messages/index.ts';
import type { Handlers, InputOf } from '../../preload/contract.ts';
import { homeFolder } from '../jobs/home.ts';

const SAMPLE = 'places.csv';

const EXTENSIONS: Record<InputOf<'chooseFile'>['purpose'], string[]> = {
  data: [...Object.values(FORMAT_EXTENSIONS).flat(), ...COMPRESSED_EXTENSIONS],
  mapping: ['yaml', 'yml'],
  hooks: ['ts', 'mts', 'js', 'mjs', 'cjs'],
  credentials: ['json'],
};

type Names =
  'chooseFile' | 'chooseFolder' | 'chooseDataFiles' | 'chooseSavePath' | 'sampleFile' | 'showInFolder' | 'copyText';

const filtersFor = (purpose: keyof typeof EXTENSIONS): FileFilter[] => [
  { name: say.shell.fileTypes[purpose], extensions: EXTENSIONS[purpose] },
  { name: say.shell.fileTypes.all, extensions: ['*'] },
];

export const shellHandlers = (window: BrowserWindow): Handlers<Names> => ({
  async chooseFile({ purpose }) {
    return (await dialog.showOpenDialog(window, { filters: filtersFor(purpose), properties: ['openFile'] }))
      .filePaths[0];
  },

  async chooseFolder() {
    return (await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] })).filePaths[0];
  },

  async chooseDataFiles() {
    return (
      await dialog.showOpenDialog(window, { filters: filtersFor('data'), properties: ['openFile', 'multiSelections'] })
    ).filePaths;
  },

  async chooseSavePath({ suggested }) {
    const { filePath } = await dialog.showSaveDialog(window, {
      defaultPath: suggested,
      properties: ['showOverwriteConfirmation'],
    });
    return filePath || undefined;
  },

  /** Copied out of the app's archive, where other programs and the command line could not read it. */
  async sampleFile() {
    const file = path.join(homeFolder(), 'samples', SAMPLE);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, await readFile(path.join(import.meta.dirname, 'samples', SAMPLE)));
    return file;
  },

  showInFolder: ({ file }) => shell.showItemInFolder(file),
  copyText: ({ text }) => clipboard.writeText(text),
});
