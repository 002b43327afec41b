import path from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { PAGE_URL } from './page.ts';

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Longshore',
    width: 1240,
    height: 780,
    minWidth: 1024,
    minHeight: 680,
    useContentSize: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#141b22' : '#f5f6f8',
    webPreferences: {
      preload: path.join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  void window.loadURL(PAGE_URL);
  return window;
}
