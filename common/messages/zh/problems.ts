import { outputEncodingLabel } from '../../encodings.ts';
import type { problems as english } from '../en/problems.ts';
import { bytes, number } from '../format.ts';
import { backupsProblems } from './features/backups.ts';
import { bulkloaderProblems } from './features/bulkloader.ts';
import { conversionsProblems } from './features/conversions.ts';
import { fleetProblems } from './features/fleet.ts';
import { jsonProblems } from './features/json.ts';
import { searchProblems } from './features/search.ts';
import { sqlProblems } from './features/sql.ts';
import { xlsxProblems } from './features/xlsx.ts';
import { xmlProblems } from './features/xml.ts';
import { aValueOf, count, encodingName, entities, names, rows, spaced } from './words.ts';

const EXPECTED: Record<Parameters<typeof english.badFilter>[0]['expected'], string> = {
  token: '应为名称、值或运算符',
  closingQuote: '的引号没有闭合',
  property: '应为属性名称。名称含空格或标点时，请用 `反引号` 括起',
  operator: '应为 = != < <= > >= IN、NOT IN、IS NULL 之一，__key__ 之后也可以是 HAS ANCESTOR',
  value: `应为值：带引号的 '文本'、64 位整数、浮点数、TRUE、FALSE、NULL、KEY(…) 或 DATETIME(…)`,
  key: `应为键，例如 KEY(Shelf, 's1', Area, 42)`,
  kind: '应为种类',
  identifier: '应为数字 ID 或带引号的名称',
  time: `应为时间，例如 DATETIME('2024-05-06T07:08:09Z')`,
  string: '应为带引号的文本',
  andOr: '应为 AND、OR 或结尾',
  '(': '应为英文左括号',
  ')': '应为英文右括号',
  ',': '应为英文逗号',
};

export const problems: typeof english = {
  ...backupsProblems,
  ...bulkloaderProblems,
  ...conversionsProblems,
  ...fleetProblems,
  ...jsonProblems,
  ...searchProblems,
  ...sqlProblems,
  ...xlsxProblems,
  ...xmlProblems,

  // Files
  fileMissing: ({ file }) => `文件 ${file} 不存在。`,
  fileUnreadable: ({ file, detail }) => `无法读取 ${file}：${detail}`,
  notAFile: ({ file }) => `${file} 不是普通文件。Longshore 需要多次读取输入，请先将其保存为文件。`,
  unknownFormat: ({ file }) =>
    `无法从文件名判断 ${file} 的格式。Longshore 可识别 .csv、.tsv、.xlsx、.json、.ndjson、.xml、.sqlite 和 .entities.ndjson。`,
  onlyGzip: ({ file }) => `无法写入 ${file}：Longshore 只能写入 .gz 这一种压缩格式。`,
  onlyUtf8: ({ format }) => `Longshore 只能以 UTF-8 写入 ${format}。请不要指定编码。`,
  cellTooLong: ({ limit }) => `此值过长，这种格式的单元格最多容纳 ${number(limit)} 个字符。请改用其他格式下载。`,
  severalValues: ({ value }) => `此处应为一个值，却有多个：${value}。请将该属性设为列表。`,
  notText: ({ file }) => `${file} 不是文本文件。如果是工作簿或数据库，请改用该格式的扩展名。`,
  emptyFile: ({ file }) => `${file} 是空文件。`,
  lineTooLong: ({ line, limit }) =>
    `第 ${number(line)} 行或紧随其后的某一行超过 ${bytes(limit)}，Longshore 无法将此文件作为表格读取。`,
  tooManyColumns: ({ limit }) => `文件超过 ${number(limit)} 列。请检查分隔符和换行符。`,
  noSuchRow: ({ line }) => `没有从第 ${number(line)} 行开始的记录。`,
  brokenHeader: ({ line }) => `第 ${number(line)} 行应为表头，但其中的引号有误。请更正，或另选一行作为表头。`,
  headerBadBytes: ({ line, encoding }) =>
    `第 ${number(line)} 行的表头不是有效的 ${encodingName(encoding)} 文本。请选择文件的实际编码。`,
  encodingDoubt: () => '此文件可按多种编码读取。请选择文字显示正确的一种。',
  delimiterDoubt: ({ line }) =>
    `第 ${number(line)} 行没有逗号，但下面各行有。它可能是单列数据的表头，也可能是表格上方的标题。`,
  headerDoubt: ({ line }) =>
    `数据似乎从第 ${number(line)} 行开始，但其上方没有完整的表头。请指定表头所在的行，或指明没有表头。`,
  severalHeaders: ({ first, second }) =>
    `第 ${number(first)} 行和第 ${number(second)} 行都像是表头。请指定哪一行是表头，以及数据从哪一行开始。`,
  totalsRow: ({ text }) => `最后一行像是合计行：“${text}”。请选择跳过还是保留。`,

  // Rows
  badBytes: ({ encoding }) => `此行含有不符合 ${encodingName(encoding)} 编码的字节。`,
  unclosedQuote: () => '此行有一个引号始终没有闭合。',
  textAfterQuote: () => '结束引号之后还有文本。在带引号的单元格内，每个引号须连写两次。',
  strayQuote: () => '未加引号的单元格内出现了引号。',
  recordTooLong: ({ limit }) => `此行超过 ${bytes(limit)}。`,
  wrongCellCount: ({ expected, found }) => `此行有 ${count(found, '个单元格')}，而表格有 ${count(expected, '列')}。`,
  repeatedHeader: () => '此行与表头重复。',
  notAnEntity: () => '此行不是含有“key”和“properties”的 JSON 实体。',
  sameNewKey: ({ key }) => `键 ${key} 已分配给另一个实体。`,
  unencodable: ({ character, encoding }) =>
    `${outputEncodingLabel(encoding)} 无法表示“${character}”。UTF-8 可以表示所有字符。`,
  changedSince: () => '此实体在任务写入后又被修改过，因此未作改动。',
  differsNow: () => '此实体与任务写入的内容不一致。',
  missingNow: () => '此实体已不存在。',
  duplicateKey: ({ line }) => `此行的键与第 ${number(line)} 行相同。`,
  keyAlreadySent: ({ line }) => `此行的键与先前所上传文件的第 ${number(line)} 行相同。`,
  rowRefused: ({ detail }) => `被 Datastore 拒绝：${detail}`,

  // Cells
  doesNotFit: ({ type, value }) => spaced`“${value}”不是${aValueOf[type]}。`,
  leadingZero: ({ value }) => `“${value}”存为数字会丢失前导零。`,
  tooManyDigits: ({ value }) => `“${value}”的位数超出了此数字类型所能保留的范围。`,
  roundedBySpreadsheet: ({ value }) => `“${value}”不是整数的写法，很可能已被电子表格软件舍入。`,
  ambiguousNumber: ({ value }) => `“${value}”中的符号可能是小数点，也可能是千位分隔符。请选择小数点符号。`,
  ambiguousDate: ({ value }) => `“${value}”可能是日在前，也可能是月在前。请选择日期格式。`,
  shortYear: ({ value }) => `“${value}”的年份只有两位。请指定日期格式，例如 dd/MM/yy。`,
  skippedTime: ({ value, zone }) => `${zone} 时区不存在“${value}”这一时间：时钟拨快时跳过了它。`,
  notJson: ({ value }) => `“${value}”不是有效的 JSON，或同一对象中有重复的名称。`,
  notTypedJson: ({ field }) => `不是 Datastore 的 JSON 格式：“${field}”缺失、无法识别或取值有误。`,
  geoOutOfRange: ({ latitude, longitude }) => `纬度 ${latitude}、经度 ${longitude} 不是地球上的位置。两者是否写反了？`,
  missingCoordinate: () => '两个坐标中有一个为空。',
  emptyKey: () => '此单元格用于生成键，但内容为空。',
  notAnId: ({ value }) => `“${value}”不是 64 位正整数，不能用作数字 ID。`,
  otherKind: ({ found, expected }) => `此键的种类是 ${found}，而不是 ${expected}。`,

  // Datastore's limits
  emptyName: () => '种类、键名或属性名称为空。',
  nameTooLong: ({ limit }) => `种类、键名或属性名称超过 ${number(limit)} 字节。`,
  reservedName: ({ name }) => `“${name}”这类名称是 Datastore 的保留名称。`,
  brokenCharacter: () => '文本含有不完整的代理对，不是有效字符。',
  keyTooDeep: ({ limit }) => `键的路径超过 ${number(limit)} 级。`,
  keyTooLong: ({ limit }) => `键超过 ${number(limit)} 字节。`,
  tooLongToIndex: ({ limit }) =>
    `值超过了 Datastore 可编入索引的 ${number(limit)} 字节上限。请将此属性设为不编入索引。`,
  valueTooLong: ({ limit }) => `值超过了 Datastore 可存储的 ${number(limit)} 字节上限。`,
  arrayInArray: () => 'Datastore 不支持在数组中直接嵌套数组。',
  nestedTooDeep: ({ limit }) => `值的嵌套超过 ${number(limit)} 层。`,
  entityTooLarge: ({ bytes: size, limit }) =>
    `实体将达到 ${number(size)} 字节，而 Datastore 的上限为 ${number(limit)} 字节。`,
  tooManyIndexed: ({ limit }) => `实体中编入索引的值将超过 ${number(limit)} 个。请将部分属性设为不编入索引。`,

  // Notes on columns
  nearMiss: ({ type, count: misfits, line, value }) =>
    spaced`第 ${number(line)} 行的“${value}”不是${aValueOf[type]}${misfits > 1 ? `，另有 ${count(misfits - 1, '个单元格')}也不是` : ''}。`,
  followsKind: ({ type }) => `该种类已将此属性存储为 ${type} 类型。`,
  longText: ({ count: cells, limit }) =>
    `有 ${rows(cells)}的值超过了 Datastore 可编入索引的 ${number(limit)} 字节上限，因此存储时不编入索引。`,
  timesCut: ({ count: cut }) => `Datastore 只精确到微秒，因此 ${count(cut, '个时间戳')}的纳秒部分将被舍去。`,

  // Filters
  badFilter: ({ at, expected }) => `过滤条件第 ${number(at + 1)} 个字符处${EXPECTED[expected]}。`,
  filterTooWide: ({ limit }) =>
    `Datastore 的过滤条件最多允许 ${number(limit)} 个分支，每个 OR 和 IN 中的每个值都计算在内。`,
  filterNegations: ({ limit }) =>
    `Datastore 的过滤条件中只能有一个 != 或 NOT IN。NOT IN 最多接受 ${number(limit)} 个值，且不能与 OR 或 IN 同时使用。`,
  missingIndex: ({ index }) =>
    `此查询需要复合索引。请将其添加到 index.yaml，运行“gcloud datastore indexes create index.yaml”，待索引构建完成后重试。\n\nindexes:\n${index}`,

  // Mappings
  badMapping: ({ file, line, detail }) => `${file} 第 ${line} 行：${detail}`,
  mappingNotUtf8: ({ file }) => `${file} 不是映射。映射应为 UTF-8 编码的 YAML 文件。`,
  missingColumns: ({ missing, present }) => `文件中没有${names(missing)}列。现有的列为${names(present)}。`,
  unmappedColumns: ({ columns }) => `映射未提及${names(columns)}列。请逐一映射或跳过。`,
  nothingMapped: () => '映射没有使用文件中的任何列。',
  repeatedProperty: ({ name }) => `有两个属性都名为“${name}”。`,
  halfAPoint: ({ name }) => `“${name}”必须是 geo 类型，且同时具有纬度列和经度列。`,
  parentAndPath: () => '完整路径形式的键已包含父级。请移除另设的父级。',
  badDatePattern: ({ pattern }) =>
    `“${pattern}”不是有效的日期格式。格式须包含年份，并使用 dd/MM/yyyy HH:mm:ss 这样的字母；其他字母请用 '单引号' 括起。`,

  // Choices
  badOption: ({ option, detail }) => `${option}：${detail}`,
  noTarget: () => '请指定数据所在的位置。',
  outputExists: ({ file }) => `${file} 已存在。`,
  kindHasKeys: ({ kind }) => `${kind} 中已有实体。请选择键已存在时如何处理。`,
  kindHasEntities: ({ kind }) => `${kind} 中已有实体，这些行将以新的 ID 追加进去。`,
  resumeInstead: ({ job, kind }) => `${kind} 中已有实体，且任务 ${job} 尚未完成此文件的上传。`,
  deleteNeedsKeys: () => '只有键取自文件时，才能判断文件中缺少哪些实体。',
  deletesTooMany: ({ missing, stored }) =>
    `已存储的 ${entities(stored)}中，有 ${number(missing)} 个不在文件中，超过了五分之一。文件是否完整？目前未删除任何实体。`,
  notConfirmed: () => '操作未经确认，因此未作任何更改。',
  oneKindOnly: () => '新种类或映射一次只能用于一个种类，而这里有多个种类。',
  copyGoesNowhere: () => '目标位置与来源相同。请选择其他项目、数据库、命名空间或种类，或提供映射以就地修改实体。',
  keysChangeInPlace: () => '映射不能就地更改键。请改为复制到其他种类。',
  cannotList: () => '此存储无法列出种类。请指定种类名称。',
  noKinds: () => '此命名空间中没有实体。',
  tooManyRejects: ({ rejected, limit }) =>
    `将有 ${rows(rejected)}被拒绝，超过了 ${rows(limit)}的上限。未写入任何数据。`,

  // Stores
  badProxy: () =>
    '当前使用的代理（系统代理或您指定的代理）不是 HTTP 代理，而 gRPC 无法通过 SOCKS 或 HTTPS 代理连接。请为此连接指定 http:// 代理；多数代理软件都同时提供。',
  noSuchConnection: ({ name }) => `没有名为“${name}”的连接。`,
  noEmulator: () => '未安装 Google 的模拟器。请运行“gcloud components install cloud-firestore-emulator”。',
  emulatorFailed: () => '模拟器未能启动。它需要 Java 21 或更高版本，且 PATH 中能找到“java”。',
  apiDisabled: ({ detail }) =>
    `此项目未启用 Datastore API。请运行“gcloud services enable datastore.googleapis.com”。（${detail}）`,
  wrongMode: ({ detail }) =>
    `此数据库处于 Firestore 原生模式。请选择 Datastore 模式的数据库，或用“gcloud firestore databases create --type=datastore-mode”新建一个。（${detail}）`,
  noDatabase: ({ detail }) =>
    `此数据库不存在。请检查项目和数据库 ID，或用“gcloud firestore databases create --type=datastore-mode”新建一个。（${detail}）`,
  noCredentials: ({ file }) =>
    `在 ${file} 未找到凭据。请运行“gcloud auth application-default login”，或选择服务账号密钥文件。`,
  badCredentials: ({ file }) => `${file} 不是服务账号密钥，也不是应用默认凭据文件。`,
  notSignedIn: ({ detail }) =>
    `Google 未接受此凭据（${detail}）。请重新运行“gcloud auth application-default login”，或更换密钥文件。`,
  permissionDenied: ({ detail }) =>
    `权限不足（${detail}）。账号需要 Cloud Datastore User 角色（roles/datastore.user）。`,
  quotaExhausted: ({ detail }) => `项目的配额已用完（${detail}）。配额于太平洋时间零点重置；启用结算功能可解除此限制。`,
  untrustedServer: ({ detail }) =>
    `服务器的证书不受信任（${detail}）。如果您的网络会检查 TLS 流量，请将其根证书添加到系统信任的证书中，然后重新启动 Longshore。`,
  unreachable: ({ detail }) => `无法连接到 Datastore。请检查地址和网络。（${detail}）`,
  overloaded: ({ detail }) => `Datastore 持续拒绝请求。请稍后重试，或降低速率。（${detail}）`,
  serverFault: ({ detail }) => `Datastore 连续两次出现内部错误。请稍后重试。（${detail}）`,
  storeRefused: ({ detail }) => `Datastore 拒绝了请求：${detail}`,

  // Jobs
  noSuchJob: ({ job }) => `任务 ${job} 不存在。`,
  nothingToResume: () => '没有已暂停的任务。',
  jobRunning: ({ job }) => `任务 ${job} 已在运行。`,
  jobEnded: ({ job }) => `任务 ${job} 已结束。`,
  jobNotEnded: ({ job }) => `任务 ${job} 尚未结束。请先继续或取消该任务。`,
  noRejects: ({ job }) => `任务 ${job} 没有被拒绝的行可供发送。`,
  alreadyRetried: ({ job, later }) => `任务 ${job} 中被拒绝的行已由任务 ${later} 重新发送。如有剩余，请在后者中处理。`,
  overtaken: ({ job, later, kind }) =>
    `任务 ${job} 停止后，任务 ${later} 写入过 ${kind}。继续运行可能会用旧数据覆盖其写入的内容。`,
  wroteNothing: ({ job }) => `任务 ${job} 不写入 Datastore，因此没有可撤销或校验的内容。`,
  undoOff: ({ job }) => `任务 ${job} 运行时未启用撤销，被替换的内容没有保存。`,
  undoExpired: ({ job }) => `任务 ${job} 的写入记录只保留 30 天，现已清除。`,
  alreadyUndone: ({ job, later }) => `任务 ${job} 已由任务 ${later} 撤销。`,
  nothingDeleted: () => '未删除文件中缺少的实体，因为有些行被拒绝，其对应的实体会被误判为缺少。',
  snapshotOutlived: () => '任务的运行时间超过了快照的保留期（一小时）。此后读取的数据可能比其余部分更新。',
  interrupted: () => '任务已中断。数据没有丢失，可从中断处继续。',
  inputChanged: ({ file }) => `${file} 已不是任务开始时的文件。请恢复原文件，或取消任务后上传新文件。`,
  inputMissing: ({ file }) => `${file} 已不在原位置。如果文件已移动，请指定新位置。`,
  diskFull: ({ file }) => `${file} 所在的磁盘已满。请释放空间后继续。`,
  diskFault: ({ file, detail }) => `Longshore 无法使用 ${file}。请检查其权限和剩余空间。（${detail}）`,
  newerFormat: ({ file }) => `${file} 由更新版本的 Longshore 写入。请升级后再打开。`,
  badSettings: ({ file }) => `${file} 已损坏。删除该文件即可恢复默认设置。`,
  engineStopped: () => '引擎意外停止，现已重新启动。之前正在运行的任务均可继续。',
  unexpected: ({ detail }) => `发生意外错误：${detail}`,
};
