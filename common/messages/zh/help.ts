import type { help as english } from '../en/help.ts';

export const help: typeof english = {
  program: {
    description: '在文件与 Google Cloud Datastore 之间传输数据',
    version: '显示版本号',
    help: '显示命令的帮助',
    afterError: '加上 --help 可查看选项。',
  },

  headings: {
    usage: '用法：',
    arguments: '参数：',
    options: '选项：',
    commands: '命令：',
  },

  notes: {
    choices: (all) => `可选值：${all.join('、')}`,
    default: (value) => `默认值：${value}`,
    after: (description, notes) => `${description}（${notes.join('；')}）`,
  },

  commands: {
    inspect: '显示文件的编码、格式细节和各列，以及建议的映射',
    upload: '将文件的每一行存储为一个实体',
    download: '将实体保存到文件或数据库表',
    count: '统计实体数量',
    kinds: '列出命名空间中的种类，以及所有命名空间',
    browse: '显示前几个实体',
    delete: '先显示数量和示例，再删除实体',
    copy: '将实体复制到别处，或通过映射就地修改',
    jobs: '列出任务，最新的在前',
    pause: '暂停任务，无论它在哪个进程中运行',
    resume: '继续任务；默认为最新的已暂停任务',
    pace: '更改任务的速度，运行中也可更改',
    cancel: '彻底结束任务；已写入的内容会保留',
    retry: '重新发送任务中被拒绝且已更正的行',
    undo: '撤销任务的写入或删除，此后又有改动的实体除外',
    verify: '读回任务写入的内容，列出缺失或不一致之处',
    again: '再次运行以前的任务，可附加选项',
    connections: '列出已保存的连接（与应用共用）',
    testConnection: '检查目标能否读写，如不能则说明如何解决',
    emulator: '运行 Google 的模拟器（如已安装），按 Ctrl-C 停止',
    log: '输出用于报告问题的日志；其中不含数据和机密信息',
  },

  shared: {
    json: '将结果输出为一个 JSON 对象',
    ifExists: '键已存在时如何处理',
    noUndo: '不保存被替换或删除的内容，以节省读取次数',
    estimate: '只估算任务，不执行',
    yes: '不再询问',
    connection: '已保存的连接',
    proxyAgain: '如果代理需要密码，请再次指定代理',
  },

  selection: {
    kind: '种类；可多次指定',
    allKinds: '命名空间中的所有种类',
    where: '使用 GQL 的 WHERE 语法，例如 "size > 3 AND city = \'北京\'"',
  },

  reading: {
    kind: '种类；默认取 __key__ 列中的种类，其次取文件名',
    key: '用此列生成键；默认自动分配 ID',
    type: '强制使用某一类型：string、integer、double、boolean、timestamp、geo、key、blob 或 json',
    heading: '读取（未指定的均自动检测）：',
    format: 'csv、tsv、xlsx、json、ndjson、xml、sql、entities、export 或 dump；默认按扩展名判断',
    member: '.zip 中要读取的文件',
    records: 'XML 或 JSON 中记录的路径，例如 /book/article',
    sheet: '工作簿中的工作表',
    table: '数据库中的表',
    query: '用 SELECT 语句代替表',
    fromKinds: '只读取备份中的这些种类',
    fromNamespace: '备份中要读取的命名空间',
    encoding: '例如 utf-8、gbk、big5、shift_jis、euc-kr、utf-16le 或 windows-1252',
    delimiter: '单个字符，或“tab”',
    quotes: 'loose（单元格内的引号视为文本）、strict 或 none',
    lineEnd: '只将 lf、crlf 或 cr 中的一种视为换行符',
    headerRow: '列名所在的行',
    noHeader: '第一行即为数据',
    dataRow: '数据开始的行',
    totalsRow: '跳过（skip）或保留（keep）末尾的合计行',
    columns: '按顺序指定各列的名称',
    decimal: 'point（点）或 comma（逗号）',
    dateFormat: 'day-first、month-first、unix-seconds、unix-millis，或 dd/MM/yy 这样的格式',
    zone: '未注明时区的时间所用的时区；默认为 UTC',
  },

  target: {
    heading: '目标：',
    sandbox: '内置沙盒',
    project: 'Google Cloud 或模拟器上的项目',
    emulator: 'Google 的模拟器；默认取 DATASTORE_EMULATOR_HOST',
    database: '命名数据库',
    namespace: '命名空间',
    credentials: '密钥文件，或“metadata”；默认使用应用默认凭据',
    impersonate: '要模拟的服务账号',
    endpoint: '服务的区域地址或专用地址',
    proxy: 'HTTP 代理；默认取 https_proxy',
  },

  pace: {
    heading: '速度：',
    mode: 'safe 遵循 Google 的逐步提速规则，是 Google Cloud 上的默认值',
    rate: '每秒实体数上限，或“none”',
    bandwidth: '每秒传输量上限，例如 500KB，或“none”',
    dailyWrites: '每日写入次数上限，或“none”',
  },

  job: {
    maxWait: '网络中断后等待多久再暂停',
    compress: '用 gzip 压缩请求；除连接本机外默认启用',
    noCompress: '不压缩请求',
    prices: '每 100,000 次读取、写入、删除的美元价格，用于估算',
  },

  inspect: {
    saveMapping: '保存建议的映射',
    overwrite: '如果映射文件已存在，则替换',
  },

  upload: {
    mapping: '已保存的映射；默认使用 FILE.mapping.yaml，其次根据整个文件推断',
    append: '以自动分配的 ID 向非空种类追加行',
    duplicates: '键在文件中重复时：拒绝靠后的行，或保留最后一行',
    deleteMissing: '上传后删除文件中没有的实体',
    yes: '允许 --delete-missing 删除种类中超过五分之一的实体',
    maxRejects: '先检查所有行，被拒绝的行超过此数量则不写入任何数据',
    dryRun: '转换所有行、保存被拒绝的行并估算任务，但不写入任何数据',
  },

  writing: {
    heading: '写入：',
    format: 'csv、tsv、xlsx、json、ndjson、xml、sql、entities 或 text；默认按扩展名判断。文件名加上 .gz 即可压缩',
    encoding: '用于 CSV、JSON、XML 和文本；默认为 UTF-8',
    delimiter: '用于 CSV',
    noHeader: '写入不带表头的 CSV',
    formulas: 'guarded（在电子表格会当作公式的 CSV 单元格前加单引号）或 plain',
    records: 'XML 中记录的路径，例如 /book/article',
    xmlStyle: 'elements（元素）或 attributes（特性）',
    sheet: '工作表名称；默认为种类',
    table: '表名；默认为种类',
    template: '写入文本：每个实体套用此模板，列名写在花括号中，\\n 表示换行',
    prolog: '第一个实体之前的文本',
    epilog: '最后一个实体之后的文本',
    noLineEnds: '不在模板、开头和结尾文本之后添加换行符',
  },
  download: {
    columns: '只按此顺序写出这些属性；__key__ 表示键',
    andOthers: '在 --columns 指定的属性之后写出其余所有属性',
    omit: '不写出这些属性',
    mapping: '写出此映射所读取的列',
    overwrite: '如果文件已存在或表中已有数据，则替换',
  },

  browse: {
    order: '按此属性排序；在前面加 - 表示降序',
    limit: '显示的数量',
  },

  copy: {
    mapping: '以属性为列的映射；未提及的属性保持不变',
  },

  destination: {
    heading: '目标位置（未指定的与来源相同）：',
    kind: '其他种类',
    namespace: '其他命名空间',
    database: '其他数据库',
    project: '其他项目',
    sandbox: '沙盒',
    emulator: '模拟器',
    cloud: 'Google Cloud，用于来源是模拟器的情况',
    credentials: '目标位置的密钥文件',
    impersonate: '在目标位置要模拟的服务账号',
  },

  jobs: {
    clear: '从历史记录中移除已结束的任务及其被拒绝的行和撤销数据',
  },

  resume: {
    file: '输入文件移动后的位置',
    yes: '确认任务暂停时询问的操作并继续',
  },

  retry: {
    file: '更正后的行（如果另存为了其他文件）',
  },

  again: {
    print: '只输出该任务的命令',
  },

  connections: {
    save: '以此名称保存目标',
    colour: 'blue、teal、green、yellow、orange、red、grape 或 gray',
    remove: '移除连接',
  },
};
