import path from 'node:path';
import { app, ipcMain, Menu } from 'electron';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from '../../preload/channels.ts';
import type { Notice, Request } from '../../preload/contract.ts';
import { homeFolder } from '../jobs/home.ts';
import { answerer } from './answer.ts';
import { DesktopStatus } from './desktop-status.ts';
import { PAGE_URL, registerPageScheme, servePage } from './page.ts';
import { shellHandlers } from './shell-handlers.ts';
import { Supervisor } from './supervisor.ts';
import { createWindow } from './window.ts';

function start(): void {
  servePage();
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { role: 'windowMenu' },
    ]),
  );
  const window = createWindow();
  const status = new DesktopStatus(window);
  const notify = (notice: Notice): void => {
    if (!window.isDestroyed()) window.webContents.send(NOTICE_CHANNEL, notice);
  };
  const { engine } = new Supervisor((notice) => {
    if (notice.type === 'snapshot') status.update(notice.snapshot);
    else status.forgetJobs();
    notify(notice);
  });

  const shell = shellHandlers(window);
  const answer = answerer(
    (name, input, context) =>
      name in shell ? shell[name as keyof typeof shell](input, context) : engine.call(name, input, context),
    notify,
  );
  ipcMain.on(REQUEST_CHANNEL, ({ senderFrame }, request: Request) => {
    if (senderFrame === window.webContents.mainFrame && senderFrame.url === PAGE_URL) answer(request);
  });

  window.on('close', (event) => {
    if (!status.isBusy) return;
    event.preventDefault();
    void status.confirmQuit().then(async (confirmed) => {
      if (!confirmed) return;
      await engine.call('pauseAll', {}).catch(() => undefined);
      window.destroy();
    });
  });
  app.on('second-instance', () => window.show());
  app.on('window-all-closed', () => app.quit());
}

app.setPath('userData', path.join(homeFolder(), 'window'));
registerPageScheme();
if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else app.quit();
