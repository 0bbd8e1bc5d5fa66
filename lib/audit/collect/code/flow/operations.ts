import { lastName, type Node, type Position } from '../syntax/tree';
import { banning, both, checkedFor, common, NO_FACTS, outcomesOf, SAFE, safeFor, testOf } from './guards';
import { noteCompared } from './handlers';
import { inTool, type Run } from './run';
import type { Module, Scope } from './scope';
import {
  concat,
  constant,
  either,
  isTainted,
  itemsOf,
  listOf,
  mapTaints,
  optionsOf,
  stringOf,
  UNKNOWN,
} from './values';
import type { Value } from './values';

const MAX_STEPS = 5;

/** Notes on each argument in a text where it was put there. */
export function built(run: Run, text: Value, module: Module, at: Position): Value {
  if (!run.entry) return text;
  const step = { module, at, note: 'built into a string', time: run.time };
  return mapTaints(text, (taint) => ({ ...taint, steps: [...taint.steps.slice(0, MAX_STEPS), step] }));
}

/** Fills the slots of a format string in order, or by name. */
export function fill(template: string, slots: RegExp, valueOf: (slot: string, index: number) => Value): Value {
  const parts = template.split(slots).slice(0, 100);
  return concat(parts.map((part, index) => (index % 2 === 0 ? constant(part) : valueOf(part, (index - 1) / 2))));
}

/** `item in container`: an allow-list when the item is the argument, and a ban when the container is. */
export function contains(container: Value, item: Value): Value {
  if (!isTainted(container)) return testOf(item, SAFE, checkedFor('url', 'prototype'));
  if (container.is === 'taint' && !container.argument) return UNKNOWN;
  const texts = optionsOf(item).map(stringOf);
  if (texts.includes(undefined))
    return testOf(container, checkedFor('path', 'url'), checkedFor('shell', 'sql', 'eval', 'path'));
  const climbs = texts.includes('..') ? checkedFor('path', 'import') : 0;
  return testOf(container, 0, banning((character) => texts.includes(character)) | climbs);
}

function equals(a: Value, b: Value): Value {
  const text = stringOf(b);
  if (text && optionsOf(a).some(({ is }) => is === 'tool-name')) return { is: 'test', yes: inTool(text), no: NO_FACTS };
  if (a.is === 'type-of') return text === 'string' ? UNKNOWN : testOf(a.of, text === 'object' ? 0 : SAFE);
  if (a.is === 'test' && b.is === 'literal')
    return b.value && b.value !== -1 ? a : { is: 'test', yes: a.no, no: a.yes };
  if (a.is === 'test') return a;
  if (isTainted(b)) return UNKNOWN;
  return testOf(a, SAFE, text === '__proto__' ? safeFor('prototype') : 0);
}

function logical(run: Run, and: boolean, [left, right]: Node[], scope: Scope): Value {
  if (!left || !right) return UNKNOWN;
  const first = run.evaluate(left, scope);
  const a = outcomesOf(first);
  let second = UNKNOWN;
  run.branch([
    [both(run.facts, and ? a.yes : a.no), () => (second = run.evaluate(right, scope))],
    [both(run.facts, and ? a.no : a.yes), () => UNKNOWN],
  ]);
  const b = outcomesOf(second);
  if (first.is !== 'test' && second.is !== 'test') return and ? second : either([first, second]);
  if (and && isTainted(second)) return second;
  if (and) return { is: 'test', yes: both(a.yes, b.yes), no: common([a.no, both(a.yes, b.no)]) };
  return { is: 'test', yes: common([a.yes, both(a.no, b.yes)]), no: both(a.no, b.no) };
}

export function operate(run: Run, node: Extract<Node, { is: 'operation' }>, scope: Scope): Value {
  const { operator, operands, at } = node;
  if (operator === 'and' || operator === 'or') return logical(run, operator === 'and', operands, scope);
  const values = operands.map((operand) => run.evaluate(operand, scope));
  const a = values[0] ?? UNKNOWN;
  const b = values[1] ?? UNKNOWN;
  switch (operator) {
    case 'not': {
      const { yes, no } = outcomesOf(a);
      return yes.size + no.size > 0 ? { is: 'test', yes: no, no: yes } : UNKNOWN;
    }
    case 'equals':
      if (run.entry) return a.is === 'literal' || b.is === 'tool-name' ? equals(b, a) : equals(a, b);
      noteCompared(run, a, b);
      return UNKNOWN;
    case 'in':
      if (operands[1] && lastName(operands[1]) === 'parents') return testOf(b, safeFor('path'));
      return run.entry ? contains(b, a) : UNKNOWN;
    case 'typeof':
      return { is: 'type-of', of: a };
    case 'add':
      if ([a, b].some((one) => optionsOf(one)[0]?.is === 'list')) return listOf([...itemsOf(a), ...itemsOf(b)]);
      return built(run, concat([a, b]), scope.module, at);
    case 'divide':
      return built(run, concat([a, constant('/'), b]), scope.module, at);
    case 'format': {
      const values = b.is === 'object' ? [...b.members.values()] : b.is === 'list' ? b.items : [b];
      const valueOf = (slot: string, index: number): Value => (/[sr]$/.test(slot) && values[index]) || UNKNOWN;
      return built(run, fill(stringOf(a) ?? '%s', /(%(?:\(\w+\))?[\d.]*[a-z])/, valueOf), scope.module, at);
    }
    default:
      return UNKNOWN;
  }
}
