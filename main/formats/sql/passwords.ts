// A password is taken out of its URL as it comes in, and is held only here. What goes on to jobs, journals and
// messages is the URL without it, so none of those can leak it.
import { isDatabaseUrl } from '../../../common/formats.ts';
import { type Address, parseUrl } from './address.ts';

const USUAL_VARIABLES = { mysql: 'MYSQL_PWD', postgres: 'PGPASSWORD' };

const WITH_A_PASSWORD = /^\s*[a-z][\w+.:-]+:\/\/.*(?::.*@|password=)/is;

const passwords = new Map<string, string>();
let ask: ((url: string) => Promise<string | undefined>) | undefined;

/** Returns the URL without its password. Anything that is no URL is returned as it is. */
export function keepPassword(place: string, password?: string): string {
  // A mistyped scheme is refused here, or "There is no file…" would quote the password.
  if (!isDatabaseUrl(place.trim()) && !WITH_A_PASSWORD.test(place)) return place;
  const parsed = parseUrl(place.trim());
  const given = password || parsed.password;
  if (given) passwords.set(parsed.address.url, given);
  return parsed.address.url;
}

export function passwordFor({ url, system }: Address): string | undefined {
  return passwords.get(url) ?? (process.env.LONGSHORE_DB_PASSWORD || process.env[USUAL_VARIABLES[system]]);
}

/** How to ask the user, where a server refuses what Longshore has. */
export function askForPasswordsWith(asker: typeof ask): void {
  ask = asker;
}

/** Whether the user has given another to try. */
export async function askForPassword({ url }: Address): Promise<boolean> {
  const given = await ask?.(url);
  if (given) passwords.set(url, given);
  return Boolean(given);
}
