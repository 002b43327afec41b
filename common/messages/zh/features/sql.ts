import type * as english from '../../en/features/sql.ts';
import { names, rows } from '../words.ts';

export const sqlProblems: typeof english.sqlProblems = {
  badDatabaseUrl: () =>
    'Longshore 无法识别这个数据库 URL。请写成 mysql://用户@主机:端口/数据库 或 postgres://用户@主机:端口/数据库。',
  badDatabaseSetting: ({ settings, modes }) =>
    `数据库 URL 中有 Longshore 不认识的设置。可用的设置有${names(settings)}。socket 须为完整路径，sslmode 须为${names(modes)}之一。`,
  databasePassword: ({ database }) => `${database} 需要密码，或拒绝了此用户的密码。Longshore 从不保存密码。`,
  databaseUnreachable: ({ database, detail }) =>
    `Longshore 无法连接 ${database}。请检查地址，并确认服务器正在运行。原因：${detail}`,
  databaseUntrusted: ({ database, detail }) =>
    `无法与 ${database} 建立安全连接。请在 URL 末尾加上 ?sslrootcert=文件 以信任服务器的证书颁发机构，加上 ?sslmode=require 以只加密而不验证，或加上 ?sslmode=disable 以不加密。原因：${detail}`,
  databaseLost: ({ database, detail }) => `与 ${database} 的连接已断开。请在服务器恢复后重试。原因：${detail}`,
  databaseRefused: ({ database, detail }) => `${database} 返回了错误：${detail}`,
  notADatabase: ({ file }) => `${file} 不是 SQLite 数据库，或已加密。`,
  databaseCorrupt: ({ file }) => `${file} 不完整或已损坏。请换一份副本，或尝试 SQLite 自带的 .recover 命令。`,
  databaseBadText: ({ encoding }) =>
    `此行含有不是有效 ${encoding} 的文本。请更正，或在查询中对该列使用 CAST … AS BLOB。`,
  noTables: ({ database }) => `${database} 中没有可读取的表。`,
  chooseTable: ({ tables }) => `数据库中有多张表，例如${names(tables)}。请选择一张。`,
  noSuchTable: ({ table, tables }) =>
    `数据库中没有表“${table}”。${tables.length > 0 ? `现有的表包括${names(tables)}。` : ''}`,
  tableAndQuery: () => '同时指定了表和查询，其中之一可能来自映射。请只保留一个。',
  notASelect: () => '此查询没有返回任何列。请写一条 SELECT 语句。',
  badSavedMapping: ({ table, mappings }) =>
    `${mappings} 中“${table}”的那一行已损坏。请将其还原，或删除该行以便不使用映射读取此表。`,
  badMarks: ({ column }) => `此行的 ${column} 不是 JSON。请将其还原，或设为 NULL。`,

  compressedDatabase: () => 'SQLite 文件无法压缩写入。请去掉文件名末尾的 .gz。',
  appendNeedsTable: () => '下载只能向数据库中的表追加行，不能向文件追加。',
  oneTableOnly: () => '每个种类各有一张表，因此只有下载单个种类时才能指定表名。',
  badTableName: ({ table }) => `下载不能使用表名“${table}”。请选择不超过 63 字节且不以 longshore_ 开头的名称。`,
  tableHasRows: ({ table }) => `表“${table}”中已有数据。请选择追加还是替换，或指定另一张表。`,
  tableHasDependants: ({ table, dependants }) =>
    `替换“${table}”的行会连带删除或更改${names(dependants)}中引用它们的行。请指定另一张表。`,
  tableWithoutTransactions: ({ table }) =>
    `“${table}”是视图，或是 MyISAM 等不支持事务的表，无法保证每行只写入一次。请指定另一张表，或将其引擎改为 InnoDB。`,
  tableLacksColumns: ({ table, missing, present }) =>
    `表“${table}”中没有与${names(missing)}对应的列；现有的列是${names(present)}。该表未被更改。请添加这些列后继续，或将这些属性改名或排除后重新下载。`,
  tableNeedsColumns: ({ table, needed }) =>
    `表“${table}”要求${names(needed)}有值，但此次下载没有提供。该表未被更改。请允许 NULL 或设置默认值后继续，或将某个属性改为该名称后重新下载。`,
  columnMisfit: ({ table, column, definition, value, key }) =>
    `表“${table}”的列“${column}”（${definition}）无法${value === null ? '存放 NULL' : `原样存放“${value}”`}，而 ${key} 需要这个值。该表未被更改。请修改此列后继续，或下载到新表。`,
  draftChanged: ({ table }) => `此任务的草稿表 ${table} 被其他程序更改了。请继续此任务。`,
  draftLeft: ({ database }) =>
    `Longshore 无法进入 ${database} 进行清理。如果其中有名为 longshore_draft_… 和 longshore_progress_… 的表，且没有其他未完成的下载写入该数据库，请将它们删除。`,
  marksLeftOut: ({ count, column }) =>
    `有 ${rows(count)}的值已全部写入，但该表无法表明哪些值未编入索引，或哪些属性是缺失而非 null。如需一并保留，请为该表添加名为 ${column} 的文本列。`,
};

export const sql: typeof english.sql = {
  askPassword: (database) => `${database} 的密码：`,
  append: '向已有数据的数据库表追加行',

  connectTo: '连接数据库…',
  server: 'MySQL 或 PostgreSQL',
  url: '数据库 URL',
  urlNote: '以 mysql:// 或 postgres:// 开头',
  password: '密码',
  passwordNote: '仅保留到 Longshore 关闭，不会保存',
  wrongPassword: '服务器拒绝了此密码',
  connect: '连接',
  signIn: '登录',
  query: '或使用查询',
  runQuery: '运行查询',
  backToTables: '返回选择表',
  where: '数据库',
  sqliteFile: 'SQLite 文件',
  changeServer: '更换数据库',
  table: '表',
  addRows: '追加',
  replaceRows: '替换',
  start: '下载',
};

export const sqlRemedies: typeof english.sqlRemedies = {
  databasePassword: () => '请设置 LONGSHORE_DB_PASSWORD，或在终端中运行此命令并按提示输入。',
  chooseTable: () => '请使用 --table 表名，或 --query。',
  tableLacksColumns: () => '请使用 --columns 属性=列 或 --omit 属性。',
  tableHasRows: () => '请使用 --append、--overwrite 或 --table 表名。',
};
