import type * as english from '../../en/features/backups.ts';
import { bytes, number } from '../../format.ts';
import { entities, names } from '../words.ts';

const SHOWN_CHOICES = 12;

export const someNames: typeof english.someNames = (items) =>
  names(items.slice(0, SHOWN_CHOICES)) + (items.length > SHOWN_CHOICES ? `（共 ${number(items.length)} 个）` : '');

export const backupsProblems: typeof english.backupsProblems = {
  packedCutOff: ({ file, unpacked }) => `${file} 不完整，解压出 ${bytes(unpacked)} 后中断。请重新复制或下载。`,
  packedDamaged: ({ file, unpacked }) => `${file} 已损坏，解压出 ${bytes(unpacked)} 后发现错误。请重新复制或下载。`,
  expandsTooFar: ({ file, limit }) =>
    `${file} 解压后超过原大小的 ${number(limit)} 倍，真实数据很少如此。如果您信任该文件，请先自行解压。`,
  unknownPacking: ({ file }) => `Longshore 不支持 ${file} 的压缩方式，只能读取 .gz、.bz2、.zst 和 .zip。请先自行解压。`,
  packedTwice: ({ file }) => `${file} 中的内容本身也是压缩文件。请先解压一次，再选择其中的文件。`,
  zipDamaged: ({ file }) => `${file} 不完整或已损坏：无法读取其末尾的目录。请重新复制或下载。`,
  zipChecksum: ({ file, member }) => `${file} 已损坏：其中的“${member}”与校验和不符。请重新复制或下载。`,
  zipEncrypted: ({ file, member }) => `${file} 中的“${member}”受密码保护。请先自行解压。`,
  zipMethod: ({ file, member }) => `${file} 中的“${member}”使用了 Deflate 以外的压缩方法。请先自行解压。`,
  memberDoubt: ({ file, choices }) => `${file} 包含多个文件：${someNames(choices)}。请选择要读取的文件。`,
  noSuchMember: ({ file, member, choices }) => `${file} 中没有“${member}”，只有${someNames(choices)}。`,

  notAnExport: ({ file }) =>
    `${file} 不是托管式导出。请选择包含 .overall_export_metadata 文件的文件夹，或选择一个数据文件。`,
  severalExports: ({ file, choices }) => `${file} 包含多份导出：${someNames(choices)}。请选择其中一个文件。`,
  exportFileMissing: ({ file }) => `导出中缺少文件 ${file}。请从存储桶复制整个文件夹。`,
  exportLeadsOutside: ({ file, name }) =>
    `${file} 指向其文件夹之外的“${name}”，因此未读取这份导出。请从存储桶重新复制。`,
  exportIncomplete: ({ file, expected, found }) =>
    `${file} 应包含 ${entities(expected)}，实际只有 ${number(found)} 个。请从存储桶重新复制。`,
  backupCutOff: ({ file, offset }) => `${file} 不完整，在第 ${number(offset)} 字节之后中断。请重新复制。`,
  backupDamaged: ({ file, offset }) => `${file} 在第 ${number(offset)} 字节之后已损坏。请重新复制。`,
  notADump: ({ file }) => `${file} 不是 App Engine 批量加载器生成的转储文件。请选择它的实际格式。`,
  dumpDamaged: ({ file, read }) => `${file} 不完整或已损坏，读取 ${entities(read)}后出错。请重新复制。`,
  namespaceDoubt: ({ choices }) => `备份包含多个命名空间：${someNames(choices)}。请选择要读取的命名空间。`,
  kindNotInBackup: ({ kind, choices }) =>
    `备份中没有种类“${kind}”${choices.length > 0 ? `，只有${someNames(choices)}` : ''}。`,
  namespaceNotInBackup: ({ namespace, choices }) =>
    `备份的命名空间“${namespace}”中没有这些实体，它们位于${someNames(choices)}。`,
};

export const backups: typeof english.backups = {};
