import type { shell as english } from '../en/shell.ts';

export const shell: typeof english = {
  fileTypes: { data: '数据文件', mapping: '映射', credentials: '密钥文件', all: '所有文件' },
  quitQuestion: '仍有任务在运行。',
  quitDetail: '退出后任务将暂停，不会丢失任何数据。下次打开 Longshore 时可以继续。',
  pauseAndQuit: '暂停并退出',
  keepRunning: '继续运行',
};
