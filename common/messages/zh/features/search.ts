import type * as english from '../../en/features/search.ts';
import { number } from '../../format.ts';
import { count, names } from '../words.ts';

const named = (name: string | undefined): string => (name ? `名为“${name}”的` : '');

export const searchProblems: typeof english.searchProblems = {
  alreadyStored: ({ key }) => `${key} 已存在。请重新上传，并选择键已存在时如何处理。`,
  sourceSkipped: ({ name }) => `索引或计数器需要读取“${name}”，但映射未保留它。请存储该列，无需为其建立索引。`,
  tooManySources: ({ name }) =>
    `词索引“${name}”会记下各字段的名称，而这些名称合计超过了 1,500 字节。请少选一些字段，或缩短其名称。`,
  geohashNeedsPoint: ({ name }) => `Geohash 由单个地理坐标生成，但“${name}”未映射为地理坐标。`,
  sumNeedsNumbers: ({ name }) => `计数器要对“${name}”求和。请将其映射为 integer 或 double 类型的属性。`,
  counterKindTaken: ({ kind }) => `每个计数器需要单独的种类，而 ${kind} 在此映射中已被使用。`,
  countedInPart: ({ counter }) =>
    `${counter} 只计入了此任务带来的变化，不含此前已存储的实体。如需全部计入，请带上此计数器原地复制该种类。`,
  countedBefore: ({ counter }) =>
    `${counter} 仍计入了在此任务之前已删除的实体。如需只计入现存的实体，请带上此计数器原地复制该种类。`,
  countersBehind: () => '此任务最后写入的若干行尚未计入其计数器。',
  noWordIndex: ({ kind, name }) =>
    `在 ${kind} 中未找到${named(name)}词索引。请在上传或原地复制时加入“words”类型的属性。`,
  noGeohash: ({ kind, name }) =>
    `在 ${kind} 中未找到${named(name)}距离索引。请在上传或原地复制时加入“geohash”类型的属性。`,
  severalIndexes: ({ kind, indexes }) => `${kind} 有${names(indexes)}这几个索引。请选择要搜索哪一个。`,
  searchOneKind: () => '一次只能搜索一个种类。',
  noSuchProperty: ({ name }) => `索引或计数器需要读取“${name}”，但没有实体具有该属性。请检查拼写。`,
  noWordsGiven: ({ text }) => `“${text}”中没有可搜索的词。`,
  badPoint: ({ text }) => `“${text}”不是有效的位置。请先写纬度（-90 至 90），再写经度（-180 至 180），如 39.9,116.4。`,
  badDistance: ({ text }) => `“${text}”不是有效的距离。请带上单位，如 500m、5km 或 3mi。`,
  notACounter: ({ kind }) => `${kind} 中没有计数器分片。请给出“counters”下所写的种类。`,
};

export const searchRemedies: typeof english.searchRemedies = {
  severalIndexes: () => '请使用 --index PROPERTY。',
};

export const search: typeof english.search = {
  help: {
    search: '按词或按与某地的距离查找实体',
    counter: '显示分片计数器的合计',
    kind: '要搜索的种类',
    counterKind: '计数器的种类',
    group: '只显示此分组的合计',
    heading: '搜索：',
    words: '包含所有这些词的实体',
    near: '此位置周围的实体，由近及远',
    within: '与该位置的最大距离，如 500m、5km 或 3mi',
    index: '种类有多个索引时，要搜索的索引',
    limit: '结果数量的上限',
  },

  expected: {
    kind: '请指定种类',
    search: '请给出 --words TEXT，或 --near LAT,LON 加 --within DISTANCE',
    circle: '请同时给出 --near LAT,LON 和 --within DISTANCE',
  },

  found: (amount, isLimited) => `${isLimited && amount > 0 ? '前 ' : ''}${count(amount, '个结果')}`,
  describe: ({ words, near, within }) =>
    `${[words && `包含“${words}”`, near && `距 ${near} 不超过 ${within} `].filter(Boolean).join('且')}的实体`,

  words: '词',
  wordsExample: '同时包含这些词',
  near: '位置',
  nearExample: '纬度, 经度',
  within: '范围',
  index: '索引',
  submit: '搜索',
  clear: '清除搜索',
  searching: '正在搜索…',
  results: '搜索结果',
  nothingFound: '未找到任何结果。',
  showMore: '显示更多',
  plot: (amount, radius) => `距中心 ${radius} 以内的 ${count(amount, '个结果')}，上方为北`,
  north: '北',

  totals: {
    title: '合计',
    shards: '分片',
    view: '视图',
    group: '分组',
    total: '合计',
    noGroup: '（无值）',
    all: '总计',
    summary: (total, groups) => `${count(groups, '个分组')}，共 ${total}`,
    firstOnly: (shown) => `这里只显示最大的 ${number(shown)} 个。“longshore counter”会列出全部。`,
  },

  derived: {
    title: '搜索与计数',
    words: '按词搜索',
    geohash: '按距离搜索',
    counter: '计数器',
    noText: '没有可建立索引的文本。',
    noPoint: '没有可建立索引的地理坐标。',
    options: '选择字段…',
    wordsFrom: (name) => `“${name}”中的词取自`,
    pointOf: (name) => `“${name}”对应的坐标`,
    counterKind: '计数器种类',
    by: '分组依据',
    oneTotal: '不分组',
    sum: '累加',
    rows: '行数',
    shards: '分片数',
    addCounter: '添加计数器',
    remove: '移除',
    done: '完成',
  },
};
