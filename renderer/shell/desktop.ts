import { call } from '../engine.ts';
import { beginUploads } from '../upload/draft.ts';
import { chooseDataFiles } from '../upload/welcome.tsx';
import { show } from './state.ts';

const takeOpenedFiles = async (): Promise<void> => beginUploads(await call('takeOpenedFiles', {}));

/** Does what the menu and "Open with" ask. */
export function followDesktop(): void {
  window.longshore.listen((notice) => {
    if (notice.type === 'show') show({ name: notice.screen });
    if (notice.type === 'chooseFiles') void chooseDataFiles();
    if (notice.type === 'filesOpened') void takeOpenedFiles();
  });
  void takeOpenedFiles();
}
