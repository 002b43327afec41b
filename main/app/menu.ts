import { Menu, type MenuItemConstructorOptions, shell } from 'electron';
import { say } from '../../common/messages/index.ts';
import type { Notice } from '../../preload/contract.ts';
import { logFile } from '../jobs/log.ts';

const SCREENS = ['upload', 'download', 'browse', 'jobs'] as const;

/** Electron words its standard items in English only, so each is given its label. */
export function setMenu(notify: (notice: Notice) => void): void {
  const words = say.shell.menu;
  const standard = (...roles: (keyof typeof words.roles)[]): MenuItemConstructorOptions[] =>
    roles.map((role) => ({ role, label: words.roles[role] }));
  const separator = { type: 'separator' } as const;
  const isMac = process.platform === 'darwin';
  const screens = SCREENS.map((screen, at) => ({
    id: screen,
    label: say.window.screens[screen],
    accelerator: `CommandOrControl+${at + 1}`,
    click: () => notify({ type: 'show', screen }),
  }));
  const open = {
    id: 'open',
    label: words.open,
    accelerator: 'CommandOrControl+O',
    click: () => notify({ type: 'chooseFiles' }),
  };
  const menus: MenuItemConstructorOptions[] = [
    { label: words.file, submenu: [open, separator, ...standard(isMac ? 'close' : 'quit')] },
    {
      label: words.edit,
      submenu: [...standard('undo', 'redo'), separator, ...standard('cut', 'copy', 'paste', 'selectAll')],
    },
    {
      label: words.view,
      submenu: [...screens, separator, ...standard('zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen', 'minimize')],
    },
    {
      role: 'help',
      label: words.help,
      submenu: [{ label: words.log, click: () => shell.showItemInFolder(logFile()) }, ...standard('about')],
    },
  ];
  const appMenu = {
    label: 'Longshore',
    submenu: [...standard('about', 'hide', 'hideOthers'), separator, ...standard('quit')],
  };
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [appMenu, ...menus] : menus));
}
