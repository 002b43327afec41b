import path from 'node:path';
import { _electron, type ElectronApplication, type Page } from 'playwright';

const root = path.resolve(import.meta.dirname, '../..');

export interface RunningApp {
  app: ElectronApplication;
  page: Page;
  /** Errors that the page logged or threw. */
  errors: string[];
}

interface Launch {
  /** A packed or installed app; else the one built in dist/. */
  executablePath?: string;
  env?: Record<string, string>;
  args?: string[];
  locale?: string;
}

export async function launchApp(
  home: string,
  { executablePath, env, args = [], locale = 'en-US' }: Launch = {},
): Promise<RunningApp> {
  const app = await _electron.launch({
    executablePath,
    args: [
      ...(executablePath ? [] : [root]),
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      `--lang=${locale}`,
      ...args,
    ],
    env: {
      ...(process.env as Record<string, string>),
      LONGSHORE_HOME: home,
      LANGUAGE: locale.replace('-', '_'),
      ...env,
    },
  });
  const page = await app.firstWindow();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return { app, page, errors };
}

/** The system's own dialogs cannot be driven, so these say what the user picks in the next ones. */
export async function pickInDialogs(app: ElectronApplication, file: string) {
  await app.evaluate(({ dialog }, picked) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: picked });
  }, file);
}

/** Drops files on the window as the desktop would. */
export async function dropFiles(page: Page, ...files: string[]) {
  await page.getByRole('main').waitFor();
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 400,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}
