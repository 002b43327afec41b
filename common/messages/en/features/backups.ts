import { bytes, number } from '../../format.ts';
import { entities, names } from '../words.ts';

type File = { file: string };
type Member = File & { member: string };
type Offset = File & { offset: number };
type Choices = { choices: readonly string[] };

const SHOWN_CHOICES = 12;

export const someNames = (items: readonly string[]): string =>
  names(items.slice(0, SHOWN_CHOICES)) + (items.length > SHOWN_CHOICES ? ` (${number(items.length)} in all)` : '');

export const backupsProblems = {
  // Compressed files
  packedCutOff: ({ file, unpacked }: File & { unpacked: number }) =>
    `${file} is cut off after ${bytes(unpacked)} of its content. Copy or download it again.`,
  packedDamaged: ({ file, unpacked }: File & { unpacked: number }) =>
    `${file} is damaged, which showed after ${bytes(unpacked)} of its content. Copy or download it again.`,
  expandsTooFar: ({ file, limit }: File & { limit: number }) =>
    `${file} expands to more than ${number(limit)} times its size, which real data seldom does. If you trust it, unpack it first.`,
  unknownPacking: ({ file }: File) =>
    `${file} is compressed in a way that Longshore does not read. It reads .gz, .bz2, .zst and .zip. Unpack it first.`,
  packedTwice: ({ file }: File) =>
    `What is in ${file} is itself compressed. Unpack it once, and choose the file inside.`,
  zipDamaged: ({ file }: File) =>
    `${file} is cut off or damaged: the list of contents at its end cannot be read. Copy or download it again.`,
  zipChecksum: ({ file, member }: Member) =>
    `${file} is damaged: "${member}" in it does not match its checksum. Copy or download it again.`,
  zipEncrypted: ({ file, member }: Member) => `"${member}" in ${file} is protected by a password. Unpack it first.`,
  zipMethod: ({ file, member }: Member) =>
    `"${member}" in ${file} is compressed by a method other than Deflate. Unpack it first.`,
  memberDoubt: ({ file, choices }: File & Choices) =>
    `${file} holds several files: ${someNames(choices)}. Choose the one to read.`,
  noSuchMember: ({ file, member, choices }: Member & Choices) =>
    `${file} holds no "${member}". It holds ${someNames(choices)}.`,

  // Backups
  notAnExport: ({ file }: File) =>
    `${file} is not a managed export. Choose the folder that holds an .overall_export_metadata file, or choose a data file.`,
  severalExports: ({ file, choices }: File & Choices) =>
    `${file} holds several exports: ${someNames(choices)}. Choose one of these files.`,
  exportFileMissing: ({ file }: File) => `The export lacks its file ${file}. Copy the whole folder from the bucket.`,
  exportLeadsOutside: ({ file, name }: File & { name: string }) =>
    `${file} names "${name}", which is outside its folder, so the export is not read. Copy it from the bucket again.`,
  exportIncomplete: ({ file, expected, found }: File & { expected: number; found: number }) =>
    `${file} should hold ${entities(expected)} but holds ${number(found)}. Copy it from the bucket again.`,
  backupCutOff: ({ file, offset }: Offset) => `${file} is cut off after byte ${number(offset)}. Copy it again.`,
  backupDamaged: ({ file, offset }: Offset) => `${file} is damaged after byte ${number(offset)}. Copy it again.`,
  notADump: ({ file }: File) => `${file} is not a dump made by App Engine's bulk loader. Choose its real format.`,
  dumpDamaged: ({ file, read }: File & { read: number }) =>
    `${file} is cut off or damaged after ${entities(read)}. Copy it again.`,
  namespaceDoubt: ({ choices }: Choices) =>
    `The backup holds several namespaces: ${someNames(choices)}. Choose the one to read.`,
  kindNotInBackup: ({ kind, choices }: Choices & { kind: string }) =>
    `The backup has no kind "${kind}".${choices.length > 0 ? ` It has ${someNames(choices)}.` : ''}`,
  namespaceNotInBackup: ({ namespace, choices }: Choices & { namespace: string }) =>
    `The backup has no such entities in the namespace "${namespace}". It has them in ${someNames(choices)}.`,
};

export const backups = {};
