import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from './channels.ts';
import type { Bridge, Notice } from './contract.ts';

const bridge: Bridge = {
  send: (request) => ipcRenderer.send(REQUEST_CHANNEL, request),
  listen: (listener) => void ipcRenderer.on(NOTICE_CHANNEL, (_, notice: Notice) => listener(notice)),
  pathOf: (dropped) => webUtils.getPathForFile(dropped),
};

contextBridge.exposeInMainWorld('longshore', bridge);
