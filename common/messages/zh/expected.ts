import type { expected as english } from '../en/expected.ts';

export const expected: typeof english = {
  address: '应为 HOST:PORT',
  project: '应为项目 ID',
  database: '应为小写字母、数字和连字符',
  namespace: '应为字母、数字、点、连字符和下划线，最多 100 个字符',
  zone: '应为时区，例如 Asia/Shanghai 或 +08:00',
  delimiter: '应为一个英文标点符号或“tab”',
  kind: '请指定种类，或使用 --all-kinds',
  filter: '应为过滤条件',
  columnType: '应为 COLUMN=TYPE',
  size: '应为 500KB 这样的大小',
  time: '应为 90s、30m 或 2h 这样的时长',
};
