import type * as english from '../../en/features/xml.ts';
import { number } from '../../format.ts';

export const xmlProblems: typeof english.xmlProblems = {
  unknownDeclaredEncoding: ({ name }) => `文件声明的编码是 ${name}，Longshore 无法读取。请将其另存为 UTF-8。`,
  xmlBroken: ({ line, position, value }) =>
    `文件从第 ${number(line)} 行第 ${number(position)} 个字符（“${value}”的末尾）起不是格式正确的 XML。请在该处更正。`,
  xmlWrongEndTag: ({ line, value }) =>
    `第 ${number(line)} 行的 ${value} 与该处尚未闭合的元素不对应。有结束标签缺失或拼写有误。`,
  xmlOutsideRoot: ({ line }) =>
    `XML 文件应由一个根元素包含全部内容，但到第 ${number(line)} 行为止出现了其他内容。请确认它是 XML，且不是由多个文件拼接而成。`,
  xmlBareAmpersand: ({ line }) => `第 ${number(line)} 行有单独的“&”，XML 不允许这样写。请写作 &amp;。`,
  xmlEntitiesTooLarge: () => '文件声明的 XML 实体展开后远大于文件本身，因此不予读取。',
  xmlUnknownEntity: ({ name }) => `文件没有将 ${name} 声明为纯文本，Longshore 也不会为此打开其他文件。请直接写出文本。`,
  xmlBadCharacter: ({ name, line }) => `第 ${number(line)} 行含有 XML 不允许的 ${name}。`,
  xmlRepeatedAttribute: ({ name }) => `属性“${name}”在同一个元素中出现了两次。`,
};

export const xml: typeof english.xml = {};
