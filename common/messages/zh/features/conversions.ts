import type * as english from '../../en/features/conversions.ts';
import { number } from '../../format.ts';
import { aValueOf, names, spaced } from '../words.ts';

export const conversionsProblems: typeof english.conversionsProblems = {
  badPattern: ({ pattern, detail }) =>
    `模式 ${pattern} 不是有效的正则表达式：${detail}。( ) [ ] { } . * + ? 如作普通字符，请在前面加反斜杠。`,
  takesTooLong: ({ name, value, seconds }) =>
    `${name} 处理“${value}”超过 ${number(seconds)} 秒，已被终止。如果是模式，请检查是否有嵌套的重复，例如 (a+)+；如果是钩子，请检查是否有死循环。`,
  textGrows: ({ limit }) => `映射中的步骤使一个单元格增加了 ${number(limit)} 个以上的字符。请检查替换的内容。`,
  badBound: ({ value }) => `筛选条件的比较对象是“${value}”。请写数字（如 2.5）或日期（如 2024-01-31）。`,
  emptyCondition: ({ name }) => `“${name}”的筛选条件没有任何判断。请添加 is、matches 或 atLeast 等。`,
  rivalOptions: ({ name, options }) => `“${name}”的规则同时含有${names(options)}。请只保留一个。`,
  parentNeedsKind: ({ name }) => `“${name}”的规则含有 parent，因此需要 type: key 和 kind。`,
  badConstant: ({ name, value, type }) =>
    spaced`“${name}”的规则给出“${value}”，无法存为${aValueOf[type]}。请修改文本或类型。`,
  badOutputFormat: ({ pattern }) =>
    `“${pattern}”不是适用的格式。日期请写成 yyyy-MM-dd HH:mm 等（其他字母放在英文单引号内），数字请写成 #,##0.00 等。`,
  repeatedColumn: ({ name }) =>
    `下载结果中会有两列都叫“${name}”。请为输出列另取名称。如要设置属性所在列的格式，请为该属性添加 outputFormat。`,
  needsTable: () => 'Datastore 自身的 JSON 会原样保留每个值。如需设置格式或将 Blob 存为文件，请选择其他文件格式。',

  joinNotFound: ({ file }) =>
    `映射要关联“${file}”。映射自身只能读取输入文件旁的普通文件，请将它放到那里，或由您指定（--join FILE）。`,
  joinOnlyOnUpload: ({ file }) => `映射要关联“${file}”，但只有上传支持关联文件。请移除该关联。`,
  joinUnreadable: ({ file, line, detail }) =>
    `无法读取关联文件 ${file}${line === undefined ? '' : ` 的第 ${number(line)} 行`}。${detail}它的读取选项写在该关联的 source 下。`,
  joinColumnMissing: ({ name, file, present }) =>
    `关联文件 ${file} 没有“${name}”列。请从${names(present)}中指定共有列。`,
  joinRepeats: ({ file, value, lines }) =>
    `关联文件 ${file} 的第 ${number(lines[0])} 行和第 ${number(lines[1])} 行都对应“${value}”，但内容不同。请只保留一行，或改用其他列关联。`,
  noMatch: ({ file, value }) => `${file} 中没有“${value}”。请更正该值，或在该文件中补上一行。`,
  keyElsewhere: ({ key }) => `键 ${key} 指向其他命名空间、数据库或项目，无法沿它读取。请直接下载该键。`,

  blobsNeeded: ({ name }) => `“${name}”的 Blob 以文件形式保存。请选择所在文件夹（--blobs FOLDER）。`,
  noBlobsFolder: ({ folder }) => `文件夹 ${folder} 不存在。请选择存放 Blob 文件的文件夹（--blobs FOLDER）。`,
  blobOutside: ({ name, folder }) => `“${name}”指向 ${folder} 之外，或经过了链接。请使用该文件夹内的名称。`,
  blobNameTaken: ({ file }) => `${file} 已有其他内容，加上哈希值后的名称也是如此。请移走这些文件。`,
  blobNotText: () => '该 Blob 不是 UTF-8 文本。请改用 base64、十六进制或文件输出。',

  hooksNeeded: ({ name }) => `映射要调用 ${name}，但映射自身从不运行代码。请选择导出它的文件（--hooks FILE）。`,
  noSuchHook: ({ name, file }) => `${file} 没有导出函数 ${name}。请添加它，或更正映射中的名称。`,
  noHooks: ({ file, names: known }) => `${file} 没有导出任何钩子。请导出${names(known)}中的任意一个。`,
  hooksChanged: ({ file }) => `${file} 在任务创建后已被修改。如要运行现在的内容，请再次指定它（--hooks FILE）。`,
  otherHooks: ({ file, names: known }) =>
    `${file} 导出的钩子与任务开始时（${known.join('、') || '无'}）不同。请恢复原状，或取消任务后重新创建。`,
  hookFailed: ({ name, place, detail }) => `${name} 在 ${place} 出错：${detail}`,
  hookIsAsync: ({ name }) => `${name} 返回了 Promise。它必须立即给出结果，请在 initialize 中获取所需的数据。`,
  hookValue: ({ value }) => `钩子返回了 ${value}，Datastore 无法存储。请返回 hooks.d.ts 中列出的值。`,
  hookEntity: ({ value }) =>
    `钩子返回了 ${value}。请返回 { key: [{ kind, id }], properties } 或其数组，或返回 null 以跳过该记录。`,
  hookChunk: ({ value }) => `output 钩子给出了 ${value}。请只输出完整的文本或字节。`,
  hookCopies: () =>
    '复制时，record 钩子只能返回一个同种类的实体或不返回实体，原地复制时还须保持键不变。如需更多，请先下载再上传。',
};

export const conversions: typeof english.conversions = {
  help: {
    heading: '转换：',
    hooks: '运行此 JavaScript 或 TypeScript 文件中的钩子',
    hookOptions: '传给钩子 initialize 的文本',
    hooksAgain: '任务的钩子文件（已修改或移动时指定）',
    join: '加入此文件的各列；可重复',
    on: '--join 的共有列；名称不同时再写出它在该文件中的列名',
    blobsFrom: 'Blob 列所指文件所在的文件夹（默认：FILE.files）',
    follow: '沿键读取并添加一列，例如 author/name；可重复',
    dateFormat: '时间戳的格式，如 yyyy-MM-dd HH:mm，或 unix-seconds、unix-millis',
    zone: '日期格式所用的时区（默认：UTC）',
    numberFormat: '浮点数的格式，如 #,##0.00',
    decimal: 'point 或 comma',
    outputFormat: '单个属性的日期或数字格式；可重复',
    blobsTo: '将 Blob 写成此文件夹中的文件',
    blobName: '各文件的名称，如 {title}.jpg（默认：{__sha1__}）',
    expectedFormat: '应为 PROPERTY=PATTERN',
    expectedOn: '映射中没有的每个 --join 都应有一个',
    expectedBlobs: '应有一列文件名，例如 --type photo=blob',
  },
  told: {
    hooks: (file) => `运行 ${file} 中的钩子`,
    join: (file) => `关联 ${file}`,
    blobs: (folder) => `Blob 文件位于 ${folder}`,
  },
};
