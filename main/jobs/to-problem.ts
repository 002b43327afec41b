import { Failure, type Problem } from '../../common/problems.ts';
import { homeFolder } from './home.ts';

const SQLITE_FULL = 13;
const SQLITE_IOERR = 10;
const SQLITE_CANTOPEN = 14;

/** Words any error as a problem, whatever threw it. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
  if (error instanceof SuppressedError) return toProblem(error.suppressed);
  const { code, errcode = 0, message, path } = error as NodeJS.ErrnoException & { errcode?: number };
  const primary = errcode & 0xff;
  if (code === 'ENOSPC' || code === 'EDQUOT' || primary === SQLITE_FULL)
    return { code: 'diskFull', file: path ?? homeFolder() };
  if (primary === SQLITE_IOERR || primary === SQLITE_CANTOPEN || path !== undefined || code === 'EFBIG') {
    return { code: 'diskFault', file: path ?? homeFolder(), detail: message };
  }
  return { code: 'unexpected', detail: message ?? String(error) };
}
