// Turns an expression's tree into closures. There are no statements, and no way to name anything but what is given.
import { Failure } from '../../../common/problems.ts';
import { spend, STEP } from './budget.ts';
import { bind, invoke } from './functions.ts';
import { memberOf } from './members.ts';
import { arithmetic, COMPARISONS, dictKey, itemAt, setOf, signed, slice } from './operators.ts';
import { badSyntax, membersOf, numberValue, splitAt, stringValue, type Syntax } from './syntax.ts';
import { fail, itemsOf, textOf } from './text.ts';
import { isDict, isTrue, own, type Py, PyObject, tuple } from './values.ts';

/** The values of the parameters and loop variables in reach, in the order of `Scope.locals`. */
type Frame = readonly Py[];
type Run = (frame: Frame) => Py;

export interface Scope {
  readonly locals: readonly string[];
  readonly global: (name: string) => Py | undefined;
}

const within = (scope: Scope, names: readonly string[]): Scope => ({ ...scope, locals: [...scope.locals, ...names] });
const unknown = (name: string): Failure => new Failure({ code: 'pythonUnknown', name });

function one(nodes: readonly Syntax[], scope: Scope): Run {
  if (nodes.length !== 1) throw badSyntax(nodes.map(({ text }) => text).join(' '));
  return compileSyntax(nodes[0]!, scope);
}

/** A dotted name is looked up now, so that one that does not exist is found before any row is read. */
function globalAt(node: Syntax, scope: Scope): Py | undefined {
  if (node.name === 'VariableName') {
    if (scope.locals.includes(node.text)) return undefined;
    const value = scope.global(node.text);
    if (value === undefined) throw unknown(node.text);
    return value;
  }
  const [inner, dot, property] = node.children;
  const owner = node.name === 'MemberExpression' && dot?.name === '.' ? globalAt(inner!, scope) : undefined;
  if (!(owner instanceof PyObject)) return undefined;
  const member = own(owner.has.members, property!.text);
  if (member === undefined) throw unknown(node.text);
  return member;
}

const LOGICAL = new Set(['and', 'or', 'not', 'in', 'is', 'CompareOp']);
const isLogical = ({ name, children }: Syntax): boolean =>
  /^(?:Bi|U)naryExpression$/.test(name) && children.some((child) => LOGICAL.has(child.name));
const flattened = (node: Syntax): Syntax[] => (isLogical(node) ? node.children.flatMap(flattened) : [node]);

/** The grammar lets `not` take all that follows it and nests `a < b < c`, so these are grouped afresh. */
function logic(tokens: readonly Syntax[], scope: Scope): Run {
  for (const operator of ['or', 'and']) {
    const groups = splitAt(tokens, operator);
    if (groups.length === 1) continue;
    return groups
      .map((group) => logic(group, scope))
      .reduceRight((rest, first) => (frame) => {
        const value = first(frame);
        return isTrue(value) === (operator === 'or') ? value : rest(frame);
      });
  }
  if (tokens[0]!.name === 'not') {
    const operand = logic(tokens.slice(1), scope);
    return (frame) => !isTrue(operand(frame));
  }
  const operands: Run[] = [];
  const operators: string[][] = [];
  for (const token of tokens) {
    if (LOGICAL.has(token.name)) (operators[operands.length - 1] ??= []).push(token.text);
    else operands.push(compileSyntax(token, scope));
  }
  if (operators.length === 0) return operands[0]!;
  const tests = operators.map((words) => own(COMPARISONS, words.join(' ')));
  if (tests.includes(undefined)) throw badSyntax(tokens.map(({ text }) => text).join(' '));
  return (frame) => {
    let left = operands[0]!(frame);
    return tests.every((test, at) => test!(left, (left = operands[at + 1]!(frame))));
  };
}

/** The `for` and `if` clauses of a comprehension, around what `element` makes of each turn. */
function loops(clauses: readonly Syntax[], scope: Scope, element: (scope: Scope) => Run): (frame: Frame) => Py[] {
  if (clauses.length === 0) {
    const run = element(scope);
    return (frame) => [run(frame)];
  }
  if (clauses[0]!.name === 'if') {
    const [test, rest] = [compileSyntax(clauses[1]!, scope), loops(clauses.slice(2), scope, element)];
    return (frame) => (isTrue(test(frame)) ? rest(frame) : []);
  }
  const at = clauses.findIndex(({ name }) => name === 'in');
  const targets = clauses.slice(1, at).flatMap((node) => (node.name === 'TupleExpression' ? node.children : node));
  const names = targets.filter(({ name }) => !'(,)'.includes(name));
  const stray = names.find(({ name }) => name !== 'VariableName');
  if (stray) throw badSyntax(stray.text);
  const source = compileSyntax(clauses[at + 1]!, scope);
  const inner = within(
    scope,
    names.map(({ text }) => text),
  );
  const rest = loops(clauses.slice(at + 2), inner, element);
  return (frame) =>
    itemsOf(source(frame), 'for').flatMap((item) => {
      spend(STEP + frame.length);
      const values = targets.length > 1 ? itemsOf(item, 'for') : [item];
      return values.length === names.length ? rest([...frame, ...values]) : fail('for', item);
    });
}

function comprehension([element, ...clauses]: readonly Syntax[], scope: Scope): (frame: Frame) => Py[] {
  return loops(clauses, scope, (inner) => compileSyntax(element!, inner));
}

function call([calleeNode, list]: readonly Syntax[], scope: Scope): Run {
  const callee = compileSyntax(calleeNode!, scope);
  const written = list!.children.slice(1, -1);
  const groups = written[1]?.name === 'for' ? [written] : membersOf(list!);
  const adders = groups.map((group): ((frame: Frame, args: Py[], keywords: Map<string, Py>) => void) => {
    const [first, second] = group as [Syntax, Syntax?];
    if (second?.name === 'AssignOp') {
      const value = one(group.slice(2), scope);
      return (frame, _, keywords) => keywords.set(first.text, value(frame));
    }
    if (first.name !== '*' && first.name !== '**') {
      const value = second?.name === 'for' ? comprehension(group, scope) : one(group, scope);
      return (frame, args) => args.push(value(frame));
    }
    const spread = one(group.slice(1), scope);
    return (frame, args, keywords) => {
      const given = spread(frame);
      for (const item of itemsOf(given, first.name)) {
        spend(STEP);
        if (first.name === '*') args.push(item);
        else keywords.set(textOf(item, '**'), isDict(given) ? given.get(item)! : fail('**', given));
      }
    };
  });
  return (frame) => {
    const [target, args, keywords] = [callee(frame), [] as Py[], new Map<string, Py>()];
    for (const add of adders) add(frame, args, keywords);
    return invoke(target, args, keywords);
  };
}

function lambda([, list, , bodyNode]: readonly Syntax[], scope: Scope): Run {
  const parameters = splitAt(list!.children, ',').filter((group) => group.length > 0);
  if (parameters.some(([first]) => first!.name !== 'VariableName')) throw badSyntax(list!.text);
  const names = parameters.map(([first]) => first!.text);
  const defaults = parameters.map(([, , value]) => value && compileSyntax(value, scope));
  const required = defaults.findLastIndex((value) => !value) + 1;
  const body = compileSyntax(bodyNode!, within(scope, names));
  return (frame) => {
    const fallbacks = defaults.map((value) => value?.(frame) ?? null);
    return new PyObject('lambda', {
      wantsState: names.includes('bulkload_state'),
      call(args, keywords) {
        const bound = bind('lambda', names, required, args, keywords);
        return body([...frame, ...fallbacks.map((fallback, at) => (bound[at] === undefined ? fallback : bound[at]))]);
      },
    });
  };
}

function member([ownerNode, access, property]: readonly Syntax[], scope: Scope): Run {
  const owner = compileSyntax(ownerNode!, scope);
  if (property) return (frame) => memberOf(owner(frame), property.text);
  const inside = access!.children.slice(1, -1);
  if (inside.length > 1 || inside[0]!.name !== 'Slice') {
    const index = one(inside, scope);
    return (frame) => itemAt(owner(frame), index(frame));
  }
  const bounds = splitAt(inside[0]!.children, ':').map(([bound]) => bound && compileSyntax(bound, scope));
  return (frame) =>
    slice(
      owner(frame),
      bounds.map((bound) => bound?.(frame) ?? null),
    );
}

function pair(nodes: readonly Syntax[], scope: Scope): Run {
  const [key, value] = [one(nodes.slice(0, 1), scope), one(nodes.slice(2), scope)];
  return (frame) => [dictKey(key(frame)), value(frame)];
}

function compileNode(node: Syntax, scope: Scope): Run {
  const { name, text, children } = node;
  const inside = children.slice(1, -1);
  const always =
    (value: Py): Run =>
    () =>
      value;
  const known = globalAt(node, scope);
  if (known !== undefined) return always(known);
  if (isLogical(node)) return logic(flattened(node), scope);
  switch (name) {
    case 'None':
      return always(null);
    case 'Boolean':
      return always(text === 'True');
    case 'Number':
      return always(numberValue(node));
    case 'String':
      return always(stringValue(node));
    case 'ContinuedString':
      return always(children.map((part) => textOf(compileNode(part, scope)([]), '+')).join(''));
    case 'VariableName': {
      const at = scope.locals.lastIndexOf(text);
      return (frame) => frame[at]!;
    }
    case 'ParenthesizedExpression':
      return one(inside, scope);
    case 'ArrayExpression':
    case 'SetExpression':
    case 'TupleExpression': {
      const items = membersOf(node).map((group) => one(group, scope));
      const list = (frame: Frame): Py[] => items.map((item) => item(frame));
      if (name === 'SetExpression') return (frame) => setOf(list(frame));
      return name === 'ArrayExpression' ? list : (frame) => tuple(list(frame));
    }
    case 'DictionaryExpression': {
      const pairs = membersOf(node).map((group) => pair(group, scope));
      return (frame) => new Map(pairs.map((each) => each(frame) as [Py, Py]));
    }
    case 'DictionaryComprehensionExpression': {
      const pairs = loops(inside.slice(3), scope, (inner) => pair(inside.slice(0, 3), inner));
      return (frame) => new Map(pairs(frame) as [Py, Py][]);
    }
    case 'ComprehensionExpression':
    case 'ArrayComprehensionExpression':
      return comprehension(inside, scope);
    case 'ConditionalExpression': {
      const [yes, test, no] = [0, 2, 4].map((at) => compileSyntax(children[at]!, scope)) as [Run, Run, Run];
      return (frame) => (isTrue(test(frame)) ? yes(frame) : no(frame));
    }
    case 'UnaryExpression': {
      const operand = compileSyntax(children[1]!, scope);
      return (frame) => signed(children[0]!.text, operand(frame));
    }
    case 'BinaryExpression': {
      const [left, right] = [compileSyntax(children[0]!, scope), compileSyntax(children[2]!, scope)];
      return (frame) => arithmetic(children[1]!.text, left(frame), right(frame));
    }
    case 'MemberExpression':
      return member(children, scope);
    case 'CallExpression':
      return call(children, scope);
    case 'LambdaExpression':
      return lambda(children, scope);
    default:
      throw badSyntax(text);
  }
}

export function compileSyntax(node: Syntax, scope: Scope): Run {
  const run = compileNode(node, scope);
  return (frame) => {
    spend(STEP);
    return run(frame);
  };
}
