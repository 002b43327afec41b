import type { JobSnapshot } from '../../common/job.ts';
import type { Problem, ProblemCode } from '../../common/problems.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, rejects: 3, paused: 4 } as const;

/** Wrong usage, or a choice that only the user can make. */
const NEEDS_THE_USER = new Set<ProblemCode>([
  'badOption',
  'noTarget',
  'noSuchConnection',
  'outputExists',
  'unknownFormat',
  'memberDoubt',
  'noSuchMember',
  'sheetDoubt',
  'noSuchSheet',
  'severalExports',
  'namespaceDoubt',
  'kindNotInBackup',
  'namespaceNotInBackup',
  'onlyGzip',
  'onlyUtf8',
  'encodingDoubt',
  'headerBadBytes',
  'brokenHeader',
  'delimiterDoubt',
  'headerDoubt',
  'severalHeaders',
  'totalsRow',
  'recordsDoubt',
  'noRecordsAt',
  'pathNotWritable',
  'templateMissing',
  'templateColumn',
  'templateFilter',
  'noSuchRow',
  'badMapping',
  'mappingNotUtf8',
  'missingColumns',
  'unmappedColumns',
  'nothingMapped',
  'repeatedProperty',
  'halfAPoint',
  'parentAndPath',
  'sourceSkipped',
  'geohashNeedsPoint',
  'sumNeedsNumbers',
  'counterKindTaken',
  'noWordIndex',
  'noGeohash',
  'severalIndexes',
  'noWordsGiven',
  'badPoint',
  'badDistance',
  'notACounter',
  'badDatePattern',
  'emptyName',
  'reservedName',
  'nameTooLong',
  'badProxy',
  'kindHasKeys',
  'kindHasEntities',
  'resumeInstead',
  'noSuchJob',
  'nothingToResume',
  'overtaken',
  'inputMissing',
  'badFilter',
  'filterTooWide',
  'filterNegations',
  'deleteNeedsKeys',
  'deletesTooMany',
  'notConfirmed',
  'oneKindOnly',
  'copyGoesNowhere',
  'keysChangeInPlace',
  'cannotList',
]);

export function exitStatusOfProblem({ code }: Problem): number {
  return NEEDS_THE_USER.has(code) ? EXIT.usage : EXIT.failed;
}

export function exitStatusOfJob({ state, problem, totals }: JobSnapshot): number {
  if (state === 'done') return totals.rejected > 0 ? EXIT.rejects : EXIT.done;
  if (state === 'paused' && problem?.code !== 'unexpected') return EXIT.paused;
  return problem ? exitStatusOfProblem(problem) : EXIT.failed;
}
