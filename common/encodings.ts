/** The encodings that Longshore reads, by the name a mapping uses. The first alias is the one shown. */
export const ENCODINGS = {
  'utf-8': ['UTF-8'],
  gb18030: ['GBK', 'gb2312', 'cp936'],
  big5: ['Big5', 'cp950', 'big5-hkscs'],
  shift_jis: ['Shift_JIS', 'sjis', 'cp932', 'windows-31j'],
  'euc-jp': ['EUC-JP'],
  'euc-kr': ['EUC-KR', 'cp949'],
  'utf-16le': ['UTF-16 LE', 'utf-16'],
  'utf-16be': ['UTF-16 BE'],
  'utf-32le': ['UTF-32 LE', 'utf-32'],
  'utf-32be': ['UTF-32 BE'],
  'windows-1252': ['Windows-1252', 'cp1252', 'latin1', 'iso-8859-1', 'ascii'],
  'windows-1251': ['Windows-1251', 'cp1251'],
  'windows-1250': ['Windows-1250', 'cp1250'],
  'windows-1253': ['Windows-1253', 'cp1253'],
  'windows-1254': ['Windows-1254', 'cp1254'],
  'windows-1255': ['Windows-1255', 'cp1255'],
  'windows-1256': ['Windows-1256', 'cp1256'],
  'windows-1257': ['Windows-1257', 'cp1257'],
  'windows-874': ['Windows-874', 'cp874', 'tis-620'],
  'koi8-r': ['KOI8-R'],
  macintosh: ['Mac Roman'],
} as const satisfies Record<string, readonly [string, ...string[]]>;

export type Encoding = keyof typeof ENCODINGS;

export const ENCODING_NAMES = Object.keys(ENCODINGS) as Encoding[];

const bare = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');

export function encodingNamed(name: string): Encoding | undefined {
  return ENCODING_NAMES.find((encoding) =>
    [encoding, ...ENCODINGS[encoding]].some((each) => bare(each) === bare(name)),
  );
}

/** Narrower than what reads them, and so different only when a file is written. */
const WRITE_ONLY = { gbk: 'gb18030', 'iso-8859-1': 'windows-1252', ascii: 'utf-8' } as const;

export type OutputEncoding = Encoding | keyof typeof WRITE_ONLY;

export const OUTPUT_ENCODING_NAMES = [...ENCODING_NAMES, ...Object.keys(WRITE_ONLY)] as OutputEncoding[];

export function outputEncodingNamed(name: string): OutputEncoding | undefined {
  const narrow = {
    gbk: 'gbk',
    gb2312: 'gbk',
    cp936: 'gbk',
    latin1: 'iso-8859-1',
    iso88591: 'iso-8859-1',
    ascii: 'ascii',
  } as const;
  return new Map<string, OutputEncoding>(Object.entries(narrow)).get(bare(name)) ?? encodingNamed(name);
}

export function readableAs(encoding: OutputEncoding): Encoding {
  return encoding in WRITE_ONLY ? WRITE_ONLY[encoding as keyof typeof WRITE_ONLY] : (encoding as Encoding);
}

export function outputEncodingLabel(encoding: OutputEncoding): string {
  return encoding in WRITE_ONLY || encoding === 'gb18030' ? encoding.toUpperCase() : ENCODINGS[encoding as Encoding][0];
}
