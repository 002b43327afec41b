import type * as english from '../../en/features/json.ts';
import { bytes, number } from '../../format.ts';
import { names } from '../words.ts';

export const jsonProblems: typeof english.jsonProblems = {
  // JSON and XML alike
  recordsDoubt: ({ choices }) => `此文件中有多个路径可能是记录所在之处：${names(choices)}。请选择要读取的一个。`,
  noRecordsAt: ({ path, choices }) => `文件在路径“${path}”下没有内容。请选择文件中存在的路径，例如${names(choices)}。`,
  pathNotWritable: ({ path, example }) => `无法将记录写到路径“${path}”。请为每一级给出普通名称，例如 ${example}。`,
  documentCutOff: ({ line }) => `文件不完整：它在第 ${number(line)} 行结束，但仍有内容没有闭合。请获取完整的文件。`,
  documentTooDeep: ({ line, limit }) =>
    `文件在第 ${number(line)} 行的嵌套超过 ${number(limit)} 层，超出了 Longshore 的读取上限。`,
  documentRecordTooLong: ({ line, limit }) =>
    `第 ${number(line)} 行的记录或值超过 ${bytes(limit)}。如果其中包含多条记录，请指定这些记录的路径。`,
  tooManyFields: ({ limit }) => `记录中不同的名称超过 ${number(limit)} 个。请检查记录的路径。`,

  jsonBroken: ({ line, position, value }) =>
    `文件从第 ${number(line)} 行第 ${number(position)} 个字符（${value ? `“${value}”` : '行尾'}）起不是有效的 JSON。请在该处更正。`,
  jsonBadLine: ({ value }) => (value ? `此行从“${value}”起不是有效的 JSON。` : '此行的 JSON 尚未完整就结束了。'),
  jsonBadString: ({ value }) =>
    `字符串 ${value} 含有 JSON 不允许的反斜杠或控制字符。反斜杠请写作 \\\\，制表符请写作 \\t。`,
  jsonRepeatedName: ({ name }) => `名称“${name}”在同一个对象中出现了两次。`,
  jsonNotFinite: ({ value }) => `${value} 位于对象或数组内部，这不是有效的 JSON。请改写为 null。`,
  jsonUnstorable: ({ line, value }) =>
    `第 ${number(line)} 行的 ${value} 含有 Datastore 无法存储的内容，例如直接嵌套在数组中的数组、位数过多的数字，或者空名称、保留名称。`,
  jsonNotAnObject: ({ value }) => `记录必须是对象，例如 {"name": "Ann"}，而这里是 ${value}。`,

  templateMissing: () => '文本格式需要每条记录的模板，例如“{name}: {price}”。',
  templateColumn: ({ name, choices }) =>
    `模板中有 {${name}}，但现有的列是${names(choices)}。如需花括号本身，请写作 {{ 或 }}。`,
  templateFilter: ({ name, choices }) => `模板中有未知的过滤器“${name}”。可用的过滤器有${names(choices)}。`,
};

export const json: typeof english.json = {
  readAt: (path) => (path === '/' ? '读取最外层' : `读取 ${path}`),
};
