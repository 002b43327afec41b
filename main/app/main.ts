import path from 'node:path';
import { app, ipcMain } from 'electron';
import { speak } from '../../common/messages/index.ts';
import { translateSchemas } from '../../common/messages/schemas.ts';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from '../../preload/channels.ts';
import type { Notice, Request } from '../../preload/contract.ts';
import { homeFolder } from '../jobs/home.ts';
import { logEvent } from '../jobs/log.ts';
import { answerer, type Dispatch } from './answer.ts';
import { DesktopStatus } from './desktop-status.ts';
import { emulatorHandlers } from './emulator-handlers.ts';
import { setMenu } from './menu.ts';
import { OpenedFiles } from './opened-files.ts';
import { PAGE_URL, registerPageScheme, servePage } from './page.ts';
import { shellHandlers } from './shell-handlers.ts';
import { Supervisor } from './supervisor.ts';
import { mayReachCloud, systemProxy } from './system-proxy.ts';
import { createWindow } from './window.ts';

function start(opened: OpenedFiles): void {
  speak(app.getLocale());
  translateSchemas();
  logEvent('appStarted');
  servePage();
  const window = createWindow();
  const status = new DesktopStatus(window);
  const notify = (notice: Notice): void => {
    if (!window.isDestroyed()) window.webContents.send(NOTICE_CHANNEL, notice);
  };
  const { engine } = new Supervisor((notice) => {
    if (notice.type === 'snapshot') status.update(notice.snapshot);
    else {
      status.forgetJobs();
      hasProxy = undefined;
    }
    notify(notice);
  });

  setMenu(notify);
  opened.onArrival = () => notify({ type: 'filesOpened' });

  // The system's proxy may be changed while another window is in front.
  let hasProxy: Promise<void> | undefined;
  window.on('focus', () => (hasProxy = undefined));
  const askEngine: Dispatch = async (name, input, context) => {
    if (mayReachCloud(name, input))
      await (hasProxy ??= systemProxy().then((proxy) => engine.call('setSystemProxy', { proxy })));
    return engine.call(name, input, context);
  };
  const shell = { ...shellHandlers(window), ...emulatorHandlers(), takeOpenedFiles: () => opened.take() };
  const answer = answerer(
    (name, input, context) =>
      name in shell ? shell[name as keyof typeof shell](input, context) : askEngine(name, input, context),
    notify,
    (name) => name in shell,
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
const opened = new OpenedFiles();
if (app.requestSingleInstanceLock(OpenedFiles.inArguments())) void app.whenReady().then(() => start(opened));
else app.quit();
