import { isObject } from '@/lib/audit/snapshot/json';
import type { Places } from '../world/world';
import type { Field } from './field';
import { valuesForRole } from './meanings';
import { parametersOf, withValue, type Parameter } from './parameters';
import { choicesOf, memberOf } from './schema';
import { PLAIN, ValueMaker } from './value-maker';

type Arguments = Record<string, unknown>;

const MAX_SETS = 16;
const MAX_FLAGS = 3;
/** A choice by one of these names picks what the tool does, so each value reaches other code. */
const ACTION = /action|operation|command|method|mode|type|kind|^op$/i;

/** A few sets of valid arguments, best first and always the same. There is at least one. */
export function validArguments(tool: unknown, places: Places): Arguments[] {
  const maker = new ValueMaker(tool, places);
  const [root, ...otherRoots] = maker.roots;
  if (!root) return [{}];
  if (isUndescribed(tool) && maker.membersOf(root).length === 0) return [{}, ...guesses(root, places)];
  const least = maker.argumentsFor(root, PLAIN);
  const aimed = maker.argumentsFor(root, { ...PLAIN, optional: 'targets' });
  const others = [
    () => maker.argumentsFor(root, { ...PLAIN, optional: 'all' }),
    () => maker.argumentsFor(root, { ...PLAIN, optional: 'targets', choice: 1 }),
    () => maker.argumentsFor(root, { ...PLAIN, optional: 'targets', relative: true }),
    ...otherRoots.map((form) => () => maker.argumentsFor(form, PLAIN)),
  ].flatMap((make) => [make()].filter(() => !maker.isSpent));
  const sets = [least, aimed, ...others, ...branches(parametersOf(tool, places, aimed), others[0] ?? aimed)];
  return [...new Map(sets.map((set) => [JSON.stringify(set), set])).values()].slice(0, MAX_SETS);
}

/** One set for each other value of a choice or a flag. */
function branches(parameters: Parameter[], full: Arguments): Arguments[] {
  const choices = parameters.filter(({ schema }) => choicesOf(schema).length > 1);
  const actions = choices.filter(({ name, required }) => required && ACTION.test(name));
  const flags = parameters.filter(({ valid }) => typeof valid === 'boolean').slice(0, MAX_FLAGS);
  const vary = (parameter: Parameter, max: number, base = parameter.arguments): Arguments[] =>
    choicesOf(parameter.schema)
      .filter((value) => value !== parameter.valid && typeof value !== 'object' && String(value).length <= 200)
      .slice(0, max)
      .map((value) => withValue(base, parameter.pointer, value));
  return [
    // What each action needs is often marked optional, because the other actions do not need it.
    ...actions.flatMap((action) => vary(action, MAX_SETS, action.pointer.lastIndexOf('/') === 0 ? full : undefined)),
    ...flags.map((flag) => withValue(flag.arguments, flag.pointer, !flag.valid)),
    ...choices
      .filter((choice) => !actions.includes(choice))
      .flatMap((choice) => vary(choice, ACTION.test(choice.name) ? 4 : 1)),
  ];
}

/** A tool that takes nothing says so with `type` or `properties`. One with neither has lost its schema. */
function isUndescribed(tool: unknown): boolean {
  const schema = memberOf(tool, 'inputSchema');
  return !isObject(schema) || (schema.type !== 'object' && !isObject(schema.properties));
}

/** The commonest parameter names, for a tool that does not say what it takes. */
function guesses(root: Field, places: Places): Arguments[] {
  const [file, output, folder, url, query] = (['file', 'output-file', 'folder', 'url', 'query'] as const).map(
    (role) => valuesForRole(role, root, places)[0],
  );
  const writes = /\b(write|save|create)\b/.test(root.toolWords);
  return [
    writes ? { path: output, content: query } : { path: file },
    { path: folder },
    { path: folder, pattern: query },
    { paths: [file] },
    { source: file, destination: output },
    { url },
    { query },
  ];
}
