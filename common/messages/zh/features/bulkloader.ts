import * as english from '../../en/features/bulkloader.ts';
import { count, entities, names, spaced } from '../words.ts';

const { hookSignature } = english;

export const bulkloaderProblems: typeof english.bulkloaderProblems = {
  pythonSyntax: ({ text }) => `Longshore 无法将以下内容读作 Python 表达式：${text}`,
  pythonUnknown: ({ name }) => `${name} 不在 Longshore 提供的 Python 名称之列。请改用钩子。`,
  pythonArguments: ({ signature }) => `参数与 ${signature} 不符。`,
  pythonRefuses: ({ operation, values }) =>
    operation === '()' ? `${values} 不是函数。` : `${operation} 不接受 ${values}。`,
  pythonMember: ({ value, name }) => `${value} 没有属性 ${name}。`,
  pythonLookup: ({ item }) => `没有 ${item} 这个字段或元素。`,
  pythonDate: ({ value, format }) => `“${value}”不是 ${format} 格式的日期。`,
  pythonUnstorable: ({ value }) => `转换的结果是 ${value}，Datastore 无法存储。`,
  pythonGaveNothing: ({ python }) => `${python} 对此键的结果是 None。请改用 transform.key_id_or_name_as_string。`,
  notForXml: ({ character }) => `XML 无法容纳字符 U+${character}。请在 export_transform 中去掉它，或改用 csv 连接器。`,
  pythonNotInside: ({ name }) => `${name} 只能单独用作整个转换。`,
  pythonTooMuch: () => '此表达式耗费的时间或内存过多。请将其简化，或改用钩子。',
  parentElsewhere: ({ key, project, namespace }) =>
    `${key} 的父级位于项目“${project}”${namespace && `的命名空间“${namespace}”`}，与本次上传的目标不同。`,

  ownPython: ({ name, hook }) =>
    `${name} 是 Longshore 无法运行的 Python 代码。请在 JavaScript 或 TypeScript 文件中编写钩子 ${hookSignature(hook)}，并指定该文件（--hooks 文件）。配置文件无需改动。`,
  ownModel: ({ model }) =>
    `${model} 是您自己的 Python 类，Longshore 无法加载。请用“kind: ${model.split('.').at(-1)!}”代替 model，并在钩子 ${hookSignature('record')} 中设置其默认值（--hooks 文件）。`,
  ownConnector: ({ connector }) =>
    `${connector} 是您自己的连接器，Longshore 无法运行。上传本身就能读取文件和数据库（longshore upload），钩子 ${hookSignature('record')} 可以改写每一行。`,
  ownSortKey: ({ name }) =>
    `${name} 是 Longshore 无法运行的 Python 代码。请改写为 lambda，例如“lambda entity: entity['date']”，或在钩子 ${hookSignature('output')} 中排序。`,
  connectorOnlyWrites: ({ connector }) => `${connector} 连接器只能写出。上传请使用 csv 或 simplexml。`,
  notInColumnList: ({ name }) => `column_list 中缺少 property_map 要写出的“${name}”。请将其加入。`,
  badSetting: ({ setting, detail }) => `${setting}：${detail}`,
  configIsPython: ({ file }) =>
    `${file} 是用 Python 写的配置，Longshore 无法运行。请用 create_bulkloader_config 生成 bulkloader.yaml，并把 Loader 中您自己的代码移到钩子里。`,
  configIsNoMapping: ({ file }) =>
    `${file} 是批量加载器的配置。请通过 --config_file 交给 upload_data 或 download_data；在窗口中，请在第一步选择“使用 bulkloader.yaml”。`,
  configNeeded: ({ file }) => `${file} 不是转储。请指定 --config_file 和 --kind，或改用无需配置的 longshore upload。`,
  noSuchTransformer: ({ name, names: known }) =>
    `${name === null ? '请用 --kind 选择一个转换器。' : `配置中没有“${name}”的转换器。`}现有的转换器为${names(known)}。`,
  noApplication: ({ url }) => `从 ${url} 看不出所属的项目。请加上 --application 项目。`,
  developmentServer: ({ named }) =>
    `${named} 指的是开发服务器，而 Longshore 不通过 remote_api 连接。请加上 --emulator 主机:端口 和 --application 项目，或使用 --sandbox。`,
  uploadBegun: ({ job }) =>
    `有一个未完成的任务正在上传此文件。请用“longshore resume ${job}”继续，或用“longshore cancel ${job}”结束它后重新开始。`,
  otherProgress: ({ file }) => `${file} 不是此任务的进度文件。请另行指定 --db_filename，或删除该文件后重新开始。`,
};

export const bulkloader: typeof english.bulkloader = {
  expected: {
    column: '应有 external_name、import_template 或 export',
    connector: '应为 csv、simplexml 或 simpletext',
    kind: 'kind 和 model 应有且只有一个',
    filledIn: '请把 TODO 占位文字换成种类名称。',
    fromHeader: '应为 from_header',
    columnList: '没有表头的文件需要 column_list',
    encoding: '应为 utf-8、cp1252、gbk 等编码',
    xml: 'simplexml 需要 xpath_to_nodes 和 style',
    template: 'simpletext 需要 template',
    count: '应为整数',
  },

  help: {
    heading: 'App Engine 批量加载器：',
    upload: '按 bulkloader.yaml 上传文件，或恢复转储',
    download: '按 bulkloader.yaml 下载一个种类，或生成转储',
    create: '根据已存储的实体生成 bulkloader.yaml',
    convert: '检查 bulkloader.yaml，或将其中一个转换器存为映射',
    configFile: 'bulkloader.yaml 文件',
    input: '要读取的文件',
    output: '要写出的文件',
    mappingFile: '要写出的映射',
    transformer: '转换器的名称或种类',
    kinds: '转换器的种类；转储时为一个种类或 (A,B)，默认为全部',
    configKinds: '一个种类或 (A,B)，默认为全部',
    sample: '每个种类只读取这么多实体',
    url: 'appspot.com 地址，只用来确定项目，不会被访问',
    application: '项目；s~ 等前缀会保留在 urlsafe 键中',
    hasHeader: '跳过第一行（如果配置尚未跳过）',
    authDomain: '用于 users.User（默认为 gmail.com）',
    options: '传给 bulkload_state 和钩子 initialize 的文本',
    rate: '每秒最多处理的实体数',
    bandwidth: '每秒最多传输的字节数',
    requests: '与 --batch_size 相乘，作为每秒实体数的另一个上限',
    batchSize: '--http_limit 中一个请求折合的实体数（默认为 10）',
    progress: '记住任务的文件，再次运行同一命令即可继续',
  },

  told: {
    noEffect: (flags) => `以下选项已不需要，将被忽略：${flags.join('、')}。`,
    headerHandled: '配置已指明数据从何处开始，因此 --has_header 不会再丢弃一行。',
    everyKind: '无论 --kind 为何，恢复都会包含转储中的所有种类。',
    elsewhere: (problem) => `本任务未用到的另一个转换器有问题：${problem}`,
    ended: (job, file) => `${file} 属于任务 ${job}，该任务已结束。如需再次运行，请删除此文件。`,
    absent: (columns) => `文件中没有${names(columns)}列。与批量加载器一样，这些列读作 null；键为 null 时自动分配 ID。`,
    reading: (amount, isAtLeast, place) =>
      spaced`正在读取${place}中的${isAtLeast ? '至少' : ''}${entities(amount)}。如需少读一些，请使用 --sample N。`,
    progress: '正在读取实体',
    created: (file, kinds, read) => `已写出 ${file}：根据 ${entities(read)}生成了 ${count(kinds, '个转换器')}。`,
    columns: ['转换器', '连接器', '上传', '下载'],
    states: { ready: '可以运行', needsHooks: '需要钩子', barred: '无法运行' },
  },

  generated: {
    heading: ' 由 Longshore 根据已存储的实体生成，无需修改即可用于上传和下载。',
    kind: (read) => ` 根据 ${entities(read)}生成。`,
    sampled: (read) => ` 根据前 ${entities(read)}生成。只出现在其后实体中的属性未列出。`,
  },

  window: {
    open: '使用 bulkloader.yaml…',
    title: (file) => `${file} 中的转换器`,
    unread: '无法读取此配置',
    transformer: '转换器',
    use: '使用此转换器',
    using: (kind) => `各列按批量加载器中“${kind}”的转换器处理。`,
    stop: '不再使用',
    saveMapping: '存为映射…',
    create: '生成 bulkloader.yaml…',
    createTitle: '生成 bulkloader.yaml',
    createNote: (amount, isAtLeast) =>
      `此操作会把所选种类读取一遍（${isAtLeast ? '至少 ' : ''}${entities(amount)}），以了解其属性和类型。生成的配置无需修改即可用于上传和下载。`,
    chooseFile: '选择保存位置…',
    show: '在文件夹中显示',
    cancel: '取消',
    close: '关闭',
    python: '批量加载器转换',
    pythonNote: '例如 db.Text 或 lambda x: x.lower()。另选类型即可替换它。',
  },
};
