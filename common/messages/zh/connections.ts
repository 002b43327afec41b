import type { connections as english } from '../en/connections.ts';
import { spaced } from './words.ts';

export const connections: typeof english = {
  none: '还没有保存的连接。保存方法：longshore connections --save NAME --project P',
  impersonate: '要模拟的服务账号',
  impersonateNone: '无',
  expectedAccount: '服务账号，例如 loader@my-project.iam.gserviceaccount.com',
  foundDefault: '将使用您的应用默认凭据。',
  foundAccount: (account) => `将以 ${account} 的身份登录。`,
  test: '测试连接',
  testing: (target, place) => spaced`正在测试${target}（${place}）`,
  canWrite: '已连接。此账号可以读写。',
  canOnlyRead: '已连接，但此账号只能读取。要写入，需要 Cloud Datastore User 角色（roles/datastore.user）。',
  emulatorName: '本机模拟器',
  startEmulator: '启动模拟器',
  stopEmulator: '停止模拟器',
  emulatorNote: '实体只保存在内存中，停止模拟器或退出 Longshore 后即消失。',
  emulatorCommand: (address) =>
    `模拟器已启动，按 Ctrl-C 后其中的实体即消失。使用方法：--project local --emulator ${address}`,
};
