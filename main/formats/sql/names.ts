/** PostgreSQL's limit, and one less than MySQL's. */
const MAX_BYTES = 63;
const ROOM_FOR_A_NUMBER = 6;

/** The columns that PostgreSQL and InnoDB add to every table. */
const SYSTEM_COLUMNS = 'tableoid xmin cmin xmax cmax ctid db_row_id db_trx_id db_roll_ptr fts_doc_id'.split(' ');

/** What at least one system takes for the same name. */
const folded = (name: string): string => name.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase().toLowerCase();

function cut(name: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(bytes));
  return name.slice(0, read).trim();
}

/** MySQL has no room in a name for NUL, a character beyond U+FFFF or a space at the end. */
const legal = (name: string): string => cut(name.replace(/[\p{Cc}\u{10000}-\u{10ffff}]/gu, '_'), MAX_BYTES) || '_';

export const isLegalName = (name: string): boolean => legal(name) === name;

/** Distinct names that all three systems keep as they are. One that is already such is changed only if it must be. */
export function legalNames(wanted: readonly string[], reserved: readonly string[] = []): string[] {
  const taken = new Set([...SYSTEM_COLUMNS, ...reserved].map(folded));
  const claim = (name: string): boolean => taken.size < taken.add(folded(name)).size;
  const kept = wanted.map((name) => isLegalName(name) && claim(name));
  return wanted.map((name, at) => {
    if (kept[at]) return name;
    let unique = legal(name);
    for (let repeat = 2; !claim(unique); repeat++)
      unique = `${cut(legal(name), MAX_BYTES - ROOM_FOR_A_NUMBER)}_${repeat}`;
    return unique;
  });
}
