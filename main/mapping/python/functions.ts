import { Failure } from '../../../common/problems.ts';
import { deeper, spend } from './budget.ts';
import { fail } from './text.ts';
import { type Keywords, NO_KEYWORDS, type Py, PyObject, sizeOf } from './values.ts';

type Extras = Omit<PyObject['has'], 'call'>;

/** Matches a call's arguments to the parameters' names. The first `required` of them must be given. */
export function bind(
  name: string,
  parameters: readonly string[],
  required: number,
  args: readonly Py[],
  keywords: Keywords,
): readonly (Py | undefined)[] {
  if (keywords.size === 0 && args.length >= required && args.length <= parameters.length) return args;
  const bound = parameters.map((parameter, at) => (at < args.length ? args[at] : keywords.get(parameter)));
  const isRight =
    args.length <= parameters.length &&
    !bound.slice(0, required).includes(undefined) &&
    [...keywords.keys()].every((keyword) => parameters.indexOf(keyword) >= args.length);
  if (isRight) return bound;
  throw new Failure({ code: 'pythonArguments', signature: `${name}(${parameters.join(', ')})` });
}

/** A function with a signature such as `split(sep?, maxsplit?)`. Its body is given undefined for what is left out. */
export function define(signature: string, body: (...args: never[]) => Py, extras: Extras = {}): PyObject {
  const [name = '', ...written] = signature.split(/[(), ]+/).filter(Boolean);
  const parameters = written.map((parameter) => parameter.replace('?', ''));
  const required = written.filter((parameter) => !parameter.endsWith('?')).length;
  return new PyObject(name, {
    wantsState: parameters.includes('bulkload_state'),
    ...extras,
    call: (args, keywords) => body(...(bind(name, parameters, required, args, keywords) as never[])),
  });
}

/** Functions by their signatures, as the members of a module. */
export function defineAll(bodies: Record<string, (...args: never[]) => Py>): Record<string, PyObject> {
  const functions = Object.entries(bodies).map(([signature, body]) => define(signature, body));
  return Object.fromEntries(functions.map((each) => [each.name, each]));
}

/** Every call pays for what goes in and what comes out, so that only a function that multiplies need count for itself. */
export function invoke(callee: Py, args: readonly Py[], keywords = NO_KEYWORDS): Py {
  const call = callee instanceof PyObject ? callee.has.call : undefined;
  if (!call) return fail('()', callee);
  for (const argument of args) spend(sizeOf(argument));
  for (const argument of keywords.values()) spend(sizeOf(argument));
  const result = deeper(() => call(args, keywords));
  spend(sizeOf(result));
  return result;
}
