import type * as english from '../../en/features/search.ts';
import { names } from '../words.ts';

export const searchProblems: typeof english.searchProblems = {
  alreadyStored: ({ key }) => `${key} 已存在。请重新上传，并选择键已存在时如何处理。`,
  sourceSkipped: ({ name }) => `索引或计数器需要读取“${name}”，但映射未保留它。请存储该列，无需为其建立索引。`,
  geohashNeedsPoint: ({ name }) => `Geohash 由单个地理坐标生成，但“${name}”未映射为地理坐标。`,
  sumNeedsNumbers: ({ name }) => `计数器要对“${name}”求和。请将其映射为 integer 或 double 类型的属性。`,
  counterKindTaken: ({ kind }) => `每个计数器需要单独的种类，而 ${kind} 在此映射中已被使用。`,
  countersBehind: () => '此任务最后写入的若干行尚未计入其计数器。',
  noWordIndex: ({ kind }) => `在 ${kind} 中未找到词索引。请在上传或原地复制时加入“words”类型的属性。`,
  noGeohash: ({ kind }) => `在 ${kind} 中未找到距离索引。请在上传或原地复制时加入“geohash”类型的属性。`,
  severalIndexes: ({ kind, indexes }) => `${kind} 有${names(indexes)}这几个索引。请选择要搜索哪一个。`,
  noWordsGiven: ({ text }) => `“${text}”中没有可搜索的词。`,
  badPoint: ({ text }) => `“${text}”不是有效的位置。请先写纬度（-90 至 90），再写经度（-180 至 180），如 39.9,116.4。`,
  badDistance: ({ text }) => `“${text}”不是有效的距离。请带上单位，如 500m、5km 或 3mi。`,
  notACounter: ({ kind }) => `${kind} 中没有计数器分片。请给出“counters”下所写的种类。`,
};

export const search: typeof english.search = {};
