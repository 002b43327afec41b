import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseKeyPath } from '../../../common/key-path.ts';
import { hashOfKey } from '../../mapping/key-hash.ts';
import { jobsFolder, Journal } from '../journal.ts';
import { KeyTable } from '../key-table.ts';
import type { TakenKeys } from './decide.ts';
import type { UploadSpec } from './spec.ts';

/** In these, many records can be on one line. */
const SHARES_LINES = new Set(['json', 'ndjson', 'xml']);

/** Tells the claims of records that were rejected after all. */
function neverWritten(journal: Journal): (claims: Uint32Array, at: number, line: number) => boolean {
  const { layout, conversion } = journal.get('spec') as UploadSpec;
  if (!SHARES_LINES.has(layout.format)) {
    const lines = new Set(journal.rejects().map(({ line }) => line));
    return (_, __, line) => lines.has(line);
  }
  const keys = new KeyTable();
  for (const { key = '' } of journal.rejects()) {
    const keyPath = parseKeyPath(key);
    if (keyPath) keys.set(hashOfKey({ partition: conversion.partition, path: keyPath }), 0, 1);
  }
  return (claims, at) => keys.lineOf(claims, at) !== 0;
}

/** A retry must not undo its original's choice among duplicates, so it is told of the keys that were sent. */
export function takenKeys(journal: Journal): TakenKeys {
  const own = KeyTable.of(journal.claims());
  let inherited: KeyTable | undefined;
  for (let id = journal.get('heading').retryOf; id && existsSync(path.join(jobsFolder(), id));) {
    using original = Journal.open(id);
    const except = neverWritten(original);
    inherited ??= new KeyTable();
    for (const claims of original.claims()) inherited.addEntries(claims, except);
    id = original.get('heading').retryOf;
  }
  return { own, inherited };
}
