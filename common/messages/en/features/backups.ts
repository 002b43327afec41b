import { bytes, number } from '../../format.ts';
import { names } from '../words.ts';

type File = { file: string };
type Member = File & { member: string };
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
};

export const backups = {};
