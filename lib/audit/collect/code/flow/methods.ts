import { both, CHECKED, checkedFor, factsOn, matchProves, outcomesOf, readPattern, replacing } from './guards';
import { escaping, SAFE, safeFor, testOf, withFacts } from './guards';
import { entriesOf, findMember, lookUp, member, pairsOf } from './members';
import { built, contains, fill } from './operations';
import type { Call, Run } from './run';
import { asSchema, classSchema, validated } from './schemas';
import { concat, constant, either, isTainted, itemsOf, joined, listOf, MAX_ITEMS, objectOf, optionsOf } from './values';
import { patternOf, protect, shapeOf, stringOf, taintsIn, UNKNOWN, type Value } from './values';

// The methods of strings, lists, maps, promises and schemas, in both languages.

const KEEPS_TEXT =
  /^(trim\w*|[lr]?strip|to(Lower|Upper)Case|lower|upper|toString|valueOf|slice|substr(ing)?|normalize|pad\w+|[er]?split(lines)?|encode|decode|resolve|absolute|expanduser|as_posix|with_suffix|remove(pre|suf)fix|copy|dict|model_dump|flat|sort|reverse|catch|finally|at|pop|shift|keys|values)$/;
const ITERATES = /^(map|flatMap|forEach|filter|find|some|every|reduce)$/;
const PARSES = /^(parse|parseAsync|safeParse|safeParseAsync|model_validate|parse_obj)$/;
const SEARCHES = /^(test|exec|match|fullmatch|search)$/;

export function replaced(subject: Value, target: Value, by: Value, everywhere: boolean, isPattern: boolean): Value {
  if (!isTainted(subject) && !isTainted(by)) return subject;
  const source = patternOf(target);
  if (source === undefined) return protect(subject, CHECKED);
  const pattern = isPattern ? readPattern(source) : undefined;
  const matches = (character: string): boolean => (pattern ? pattern.matches(character) : character === source);
  const applies = everywhere && !pattern?.starts;
  const stripped = applies
    ? protect(escaping(subject, matches, stringOf(by)), replacing(matches, stringOf(by)))
    : subject;
  if (!isTainted(by)) return stripped;
  const [before = '', after = ''] = stringOf(subject)?.split(source) ?? [];
  return concat(before ? [constant(before), by, constant(after)] : [subject, by]);
}

function iterate(run: Run, receiver: Value, site: Call, callback: Value): Value {
  const items = itemsOf(receiver);
  if (site.name === 'find' && run.entry && items.some(({ is }) => is === 'object')) {
    return { is: 'by-tool', entries: items.map((item) => [stringOf(member(run, item, 'name')) ?? null, item]) };
  }
  const isTable = items.some(({ is }) => is === 'object' || is === 'list' || is === 'function');
  const each = isTable || run.entry ? items : [either(items)];
  const leading = site.name === 'reduce' ? [site.args[1] ?? UNKNOWN] : [];
  const results = each.map((item) =>
    run.call(callback, { ...site, name: '', receiver: undefined, args: [...leading, item] }),
  );
  const { yes, no } = outcomesOf(either(results));
  if (site.name === 'filter') return withFacts(receiver, yes);
  if (site.name === 'find') return withFacts(either(items), yes);
  if (site.name === 'some' || site.name === 'every') {
    return { is: 'test', yes, no: results.map((result) => outcomesOf(result).no).reduce(both, no) };
  }
  return site.name === 'reduce' ? either(results) : listOf(site.name === 'map' ? results : results.flatMap(itemsOf));
}

function startsWith(subject: Value, prefix: Value): Value {
  const shapes = optionsOf(prefix).map(shapeOf);
  if (shapes.includes('-')) return testOf(subject, checkedFor('option'), safeFor('option'));
  if (shapes.includes('..')) return testOf(subject, 0, safeFor('path', 'import'));
  // Without a closing separator, a sibling with the same prefix passes too.
  const closed = shapes.every((shape) => /[^/]\/$/.test(shape));
  const yes = closed
    ? safeFor('path', 'import', 'url', 'option')
    : checkedFor('path', 'import', 'url', 'option', 'sql');
  return testOf(subject, yes, checkedFor('path', 'url'));
}

function textMethod(run: Run, receiver: Value, { name, args, module, at }: Call): Value | undefined {
  const [first = UNKNOWN, second = UNKNOWN] = args;
  if (name === 'format') {
    const last = args.at(-1);
    const valueOf = (slot: string, index: number): Value => {
      const key = slot.replace(/[!:].*/, '');
      return (/^\d*$/.test(key) ? args[key ? Number(key) : index] : last && member(run, last, key)) ?? UNKNOWN;
    };
    return built(run, fill(stringOf(receiver) ?? '', /\{([^{}]*)\}/, valueOf), module, at);
  }
  if (/^(safe_)?substitute$/.test(name)) {
    const valueOf = (slot: string): Value => member(run, args.at(-1) ?? UNKNOWN, slot.replace(/\W/g, ''));
    return built(run, fill(stringOf(receiver) ?? '', /(\$\w+|\$\{\w+\})/, valueOf), module, at);
  }
  if (name === 'replace' || name === 'replaceAll') {
    const everywhere = module.python || name === 'replaceAll' || (first.is === 'regex' && first.flags.includes('g'));
    return replaced(receiver, first, second, everywhere, first.is === 'regex');
  }
  if (name === 'joinpath') return joined([receiver, ...args], constant('/'));
  if (/^starts[wW]ith$/.test(name)) return startsWith(receiver, first);
  if (/^ends[wW]ith$/.test(name)) return testOf(receiver, checkedFor('url'));
  if (name === 'match') return run.entry ? testOf(receiver, ...matchProves(patternOf(first))) : UNKNOWN;
  if (/^is(alnum|alpha|digit|decimal|numeric|identifier)$/.test(name)) return testOf(receiver, SAFE);
  if (name === 'is_relative_to') return testOf(receiver, safeFor('path'));
  if (name === 'relative_to') run.facts = both(run.facts, factsOn(receiver, safeFor('path')));
  return undefined;
}

function dataMethod(run: Run, receiver: Value, site: Call): Value | undefined {
  const { name, args, module, at } = site;
  const [first = UNKNOWN, second] = args;
  if (name === 'join') {
    const [items, separator] = module.python ? [first, receiver] : [receiver, args[0] ?? constant(',')];
    return built(run, either(optionsOf(items).map((one) => joined(itemsOf(one), separator))), module, at);
  }
  if (/^(push|append|add|unshift|insert|extend)$/.test(name)) {
    const added = name === 'extend' ? itemsOf(first) : name === 'insert' ? args.slice(1) : args;
    for (const list of optionsOf(receiver)) {
      if (list.is === 'list' && list.items.length < MAX_ITEMS)
        list.items.push(...added.map((one) => withFacts(one, run.facts)));
    }
    return UNKNOWN;
  }
  if (name === 'concat')
    return receiver.is === 'list' ? listOf([receiver, ...args].flatMap(itemsOf)) : concat([receiver, ...args]);
  if (name === 'get' && optionsOf(receiver).some(({ is }) => is === 'taint' || is === 'object')) {
    return either([lookUp(run, receiver, first), ...(second ? [second] : [])]);
  }
  if (name === 'items' || name === 'entries') return pairsOf(receiver);
  if (receiver.is === 'object') {
    if (name === 'set' && second)
      receiver.members.set(stringOf(first) ?? `#${Math.min(receiver.members.size, 200)}`, second);
    return name === 'values' ? listOf(entriesOf(receiver).map(([, value]) => value)) : undefined;
  }
  if (receiver.is === 'list' && /^(at|pop|shift)$/.test(name)) return either(receiver.items);
  return KEEPS_TEXT.test(name) ? receiver : textMethod(run, receiver, site);
}

function parse(run: Run, receiver: Value, { name, args: [input = UNKNOWN] }: Call): Value | undefined {
  const schema = receiver.is === 'object' ? classSchema(run, receiver) : asSchema(receiver);
  if (!schema && (receiver.is === 'object' || receiver.is === 'outside')) return undefined;
  const data = schema ? validated(input, schema) : protect(input, CHECKED);
  // The input is often used afterwards in place of the result.
  const fields = taintsIn(input).flatMap(({ argument }) =>
    [...(schema?.fields ?? [])].map(
      ([key, one]) => [argument ? `${argument}.${key}` : key, asSchema(one)?.protection ?? 0] as const,
    ),
  );
  const proved = both(new Map(fields), factsOn(input, schema?.protection ?? 0));
  if (name.startsWith('safe')) return objectOf({ data, success: { is: 'test', yes: proved, no: new Map() } });
  run.facts = both(run.facts, proved);
  return data;
}

const DATA = new Set(['taint', 'text', 'literal', 'list']);

/** The result of a built-in method, or nothing if the call is not to one. */
export function callMethod(run: Run, site: Call): Value | undefined {
  const { receiver, name, args } = site;
  if (!receiver || (receiver.is === 'object' && findMember(receiver, name)?.is === 'function')) return undefined;
  const [first = UNKNOWN, second = UNKNOWN] = args;
  const plain = { ...site, receiver: undefined };
  if (receiver.is === 'function' || receiver.is === 'outside') {
    const target = receiver.is === 'function' ? { ...receiver, self: first } : receiver;
    if (name === 'bind' && !site.module.python)
      return target.is === 'function' ? { ...target, bound: args.slice(1) } : target;
    if (name === 'call' && receiver.is === 'function')
      return run.call(target, { ...plain, name: '', args: args.slice(1) });
    if (name === 'apply' && !site.module.python) return run.call(target, { ...plain, name: '', args: itemsOf(second) });
  }
  if (name === 'then') return run.call(first, { ...plain, name: '', args: [receiver] });
  if (PARSES.test(name) && (receiver.is === 'schema' || (run.entry && isTainted(first))))
    return parse(run, receiver, site);
  if (receiver.is === 'regex') {
    if (name === 'sub') return replaced(second, receiver, first, true, true);
    return run.entry && SEARCHES.test(name)
      ? testOf(first, ...matchProves(receiver.source, name === 'fullmatch'))
      : UNKNOWN;
  }
  if (/^(includes|has|hasOwnProperty|indexOf)$/.test(name)) return run.entry ? contains(receiver, first) : UNKNOWN;
  if (name === 'test' && receiver.is !== 'object') return testOf(first, CHECKED, CHECKED);
  const options = optionsOf(receiver);
  const isData =
    options.some(({ is }) => DATA.has(is)) && options.every(({ is }) => is !== 'object' && is !== 'outside');
  if (isData && ITERATES.test(name) && first.is === 'function') return iterate(run, receiver, site, first);
  if (isData && ITERATES.test(name))
    return name === 'map'
      ? listOf([run.call(first, { ...plain, name: '', args: [either(itemsOf(receiver))] })])
      : receiver;
  if (isData || (receiver.is === 'object' && receiver.role !== 'module')) return dataMethod(run, receiver, site);
  if (name === 'get' && options.some(({ is }) => is === 'object') && options.every(({ is }) => is !== 'taint')) {
    const tables = options.filter((one) => one.is === 'object' && one.role !== 'module' && one.bases.length === 0);
    if (site.module.python && tables.length > 0) return either(tables.map((one) => lookUp(run, one, first)));
  }
  const data = options.filter(({ is }) => is === 'taint' || is === 'text');
  return data.length > 0 ? dataMethod(run, either(data), site) : undefined;
}
