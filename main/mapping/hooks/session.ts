import { Console } from 'node:console';
import { hash, randomUUID } from 'node:crypto';
import { readFile, realpath } from 'node:fs/promises';
import { createRequire, registerHooks } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { Failure, type Problem } from '../../../common/problems.ts';
import type { Context, Hooks } from '../../../hooks.d.ts';
import { shorten } from '../../datastore/show.ts';
import { stampOf } from '../../formats/input.ts';

const FUNCTIONS = ['initialize', 'finalize', 'record', 'downloadRecord', 'output'] as const;
const TABLES = ['converters', 'formatters'] as const;
const MAX_DETAIL_LENGTH = 300;

/** A file that the user has named, and what was in it then. It survives JSON. */
export interface HooksFile {
  readonly file: string;
  readonly digest: string;
  readonly options: string | undefined;
  /** Such as `record` and `converters.price`. */
  readonly names: readonly string[];
}

export interface HookSession extends AsyncDisposable {
  readonly hooks: Hooks;
  readonly context: Context;
  /** Says that the job is complete. A session that is disposed of without this was cut short. */
  finish(): Promise<void>;
}

const sessions = new WeakMap<HooksFile, HookSession>();
const knownNames = new Map<string, string[]>();

/** The instance that was loaded only to be described, which the next session takes. */
let spare: { file: string; digest: string; hooks: Hooks } | undefined;

async function digestOf(file: string): Promise<string> {
  await stampOf(file);
  return hash('sha256', await readFile(file));
}

/** What a hook threw, with the line of the user's file where there is one. */
export function hookProblem(name: string, error: unknown, file: string): Problem {
  const isError = Error.isError(error);
  const detail = isError ? error.message : typeof error === 'string' ? error : inspect(error);
  const base = path.basename(file);
  const inFile = new RegExp(
    String.raw`(?:${RegExp.escape(base)}|${RegExp.escape(encodeURI(base))})(?:\?[\w=-]*)?:(\d+)`,
  );
  const line = isError ? inFile.exec(error.stack ?? '')?.[1] : undefined;
  return {
    code: 'hookFailed',
    name,
    place: line ? `${base}:${line}` : base,
    detail: shorten(detail, MAX_DETAIL_LENGTH),
  };
}

/** For the hooks that concern a whole job, and so stop it when they throw. */
export async function orFailure<Result>(name: string, file: string, run: () => Result): Promise<Awaited<Result>> {
  try {
    return await run();
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(hookProblem(name, error, file));
  }
}

/** Each load is a new instance, so that no job sees what a preview or another job left in the module's variables. */
async function load(file: string): Promise<Hooks> {
  // Standard output is for the command's own result.
  globalThis.console = new Console(process.stderr);
  delete createRequire(file).cache[await realpath(file)];
  const url = `${pathToFileURL(file).href}?run=${randomUUID()}`;
  // Node would take TypeScript for CommonJS wherever a package.json says so, as a new one does.
  const asModule = registerHooks({
    resolve: (specifier, context, next) => ({
      ...next(specifier, context),
      ...(specifier === url && file.endsWith('.ts') && { format: 'module-typescript' }),
    }),
  });
  const importing = (): Promise<Hooks & { default?: Hooks }> => import(/* @vite-ignore */ url);
  const module = await orFailure('import', file, importing).finally(() => asModule.deregister());
  return module.default ?? module;
}

function namesIn(hooks: Hooks): string[] {
  const named = [
    ...FUNCTIONS.map((name) => [name, typeof hooks[name]] as const),
    ...TABLES.flatMap((table) =>
      Object.entries(hooks[table] ?? {}).map(([name, hook]) => [`${table}.${name}`, typeof hook] as const),
    ),
  ];
  return named.filter(([, type]) => type === 'function').map(([name]) => name);
}

/** Runs the file's top level, to learn what it exports. */
export async function describeHooks(given: string, options: string | undefined): Promise<HooksFile> {
  const file = path.resolve(given);
  const digest = await digestOf(file);
  if (!knownNames.has(digest)) {
    spare = { file, digest, hooks: await load(file) };
    knownNames.set(digest, namesIn(spare.hooks));
  }
  const names = knownNames.get(digest)!;
  if (names.length === 0) throw new Failure({ code: 'noHooks', file, names: [...FUNCTIONS, ...TABLES] });
  return { file, digest, options, names };
}

/** Code that the user has not named is never run, and so neither is a file that has changed since they did. */
export async function confirmHooks({ digest }: HooksFile, file: string): Promise<void> {
  if ((await digestOf(file)) !== digest) throw new Failure({ code: 'hooksChanged', file });
}

/**
 * Loads the hooks and calls `initialize`. Until the session ends, whatever is compiled with this same `described`
 * object calls them, on this thread. `ownFile` is another machine's copy of the file.
 */
export async function startHooks(
  described: HooksFile | undefined,
  given: Omit<Context, 'options'>,
  ownFile?: string,
): Promise<HookSession | undefined> {
  if (!described) return undefined;
  const file = path.resolve(ownFile ?? described.file);
  await confirmHooks(described, file);
  const loaded = spare?.file === file && spare.digest === described.digest ? spare.hooks : undefined;
  spare = undefined;
  const hooks = loaded ?? (await load(file));
  const context = { ...given, options: described.options };
  await orFailure('initialize', file, () => hooks.initialize?.(context));
  const end = async (isComplete: boolean): Promise<void> => {
    if (sessions.delete(described))
      await orFailure('finalize', file, () => hooks.finalize?.({ ...context, isComplete }));
  };
  const session = { hooks, context, finish: () => end(true), [Symbol.asyncDispose]: () => end(false) };
  sessions.set(described, session);
  return session;
}

export function sessionOf(described: HooksFile): HookSession {
  const session = sessions.get(described);
  if (!session) throw new Error('The hooks have not been started on this thread.');
  return session;
}
