import { CHECKED, checkedFor, matchProves, SAFE, safeFor, testOf } from './guards';
import { lookUp, pairsOf } from './members';
import { replaced } from './methods';
import { built, contains, fill } from './operations';
import type { Call, Run } from './run';
import { concat, constant, either, isTainted, itemsOf, joined, listOf, objectOf, piecesOf, protect } from './values';
import { patternOf, stringOf, taintsIn, UNKNOWN, type Protection, type Value } from './values';

// What the standard libraries and a few common packages do to a value. Any other outside function ends a path.

const PASSES_ON =
  /^(util\.promisify|String|structuredClone|decodeURI(Component)?|atob|Buffer\.from|JSON\.parse|json\.loads|Promise\.(resolve|all)|Object\.freeze|Array\.from|Set|Request|url\.(parse|fileURLToPath|pathToFileURL)|(path|os\.path)(\.posix)?\.(normalize|dirname|abspath|realpath|normpath|expanduser|expandvars)|fs(-extra)?\.realpath(Sync)?|builtins\.(str|bytes|list|tuple|set|frozenset|sorted|dict)|base64\.\w*decode|builtins\.bytes\.fromhex|binascii\.(unhexlify|a2b_\w+)|(zlib|gzip)\.decompress|string\.Template|io\.(Bytes|String)IO|shlex\.split|textwrap\.dedent|urllib\.parse\.(unquote|urlparse|urlsplit)|urllib\.request\.Request|sqlalchemy(\.sql)?\.text)$/;
const JOINS_PATH = /^((path|os\.path)(\.posix)?\.(join|resolve)|pathlib\.(Pure)?Path)$/;
const ENCODED = safeFor('shell', 'path', 'url', 'import', 'program') | checkedFor('sql', 'eval');
const PROTECTS: [RegExp, Protection][] = [
  [/^(encodeURIComponent|URLSearchParams|querystring\.\w+|urllib\.parse\.(quote\w*|urlencode))$/, ENCODED],
  [/^((shlex|pipes)\.(quote|join)|shell-quote\.quote|shell-escape|shescape.*\.(quote|escape)\w*)$/, safeFor('shell')],
  [/^((path|os\.path)(\.posix)?\.basename|sanitize-filename|werkzeug.*secure_filename)$/, safeFor('path', 'import')],
  [/^(JSON\.stringify|json\.dumps|builtins\.repr)$/, safeFor('eval', 'deserialize', 'option', 'url')],
  [/^(encodeURI|path\.relative|os\.path\.relpath)$/, 0],
];

function importing(run: Run, name: string, { args: [first], receiver, module }: Call): Value | undefined {
  const from = stringOf(first);
  if (from === undefined) return undefined;
  const imports = /^(require|import|module\.createRequire\(\)|importlib\.import_module|builtins\.__import__)$/.test(
    name,
  );
  // A bundler's `require` goes by any name.
  const bundled = !module.python && !receiver && /^(node:.*|child_process|fs|fs\/promises|vm|util|https?)$/.test(from);
  return imports || bundled ? run.modules.import(run, from, module) : undefined;
}

function defineProperty(run: Run, site: Call): Value {
  const [target = UNKNOWN, key, descriptor] = site.args;
  const name = stringOf(key);
  if (target.is !== 'object' || !name || descriptor?.is !== 'object') return target;
  const getter = descriptor.members.get('get');
  const value = getter
    ? run.call(getter, { ...site, name: '', receiver: undefined, args: [] })
    : descriptor.members.get('value');
  if (value) target.members.set(name, value);
  return target;
}

/** The result of a known function from outside the package, or nothing. */
export function callLibrary(run: Run, callee: Value, site: Call): Value | undefined {
  const name = callee.is === 'outside' ? callee.name : '';
  const imported = importing(run, name, site);
  if (imported || !name) return imported;
  const { args, module, at } = site;
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = args;
  if (run.entry?.message && /^(JSON\.parse|json\.loads)$/.test(name) && !isTainted(first)) return run.entry.message;
  if (PASSES_ON.test(name)) return name.endsWith('.split') ? listOf([first]) : first;
  if (JOINS_PATH.test(name)) return built(run, joined(args, constant('/')), module, at);
  const protection = PROTECTS.find(([pattern]) => pattern.test(name))?.[1];
  if (protection !== undefined) {
    const taints = taintsIn(name.includes('.relative') ? second : first);
    return taints.length > 0 ? protect(concat(taints.slice(0, 8)), protection) : UNKNOWN;
  }
  const onward = (target: Value, rest: Value[]): Value =>
    run.call(target, { ...site, name: '', receiver: undefined, args: rest });
  switch (name) {
    case 'URL':
    case 'urllib.parse.urljoin': {
      const [address, base] = name === 'URL' ? [first, args[1]] : [second, first];
      const absolute = piecesOf(address)[0];
      return !base || (absolute && typeof absolute === 'object') ? address : concat([base, constant('/'), address]);
    }
    case 'Map': {
      const map = objectOf();
      for (const pair of itemsOf(first)) {
        const [key, value] = itemsOf(pair);
        if (value) map.members.set(stringOf(key) ?? `#${map.members.size}`, value);
      }
      return map;
    }
    case 'RegExp':
    case 're.compile': {
      const source = patternOf(first);
      return source === undefined ? UNKNOWN : { is: 'regex', source, flags: stringOf(second) ?? '' };
    }
    case 're.match':
    case 're.fullmatch':
    case 're.search': {
      const source = patternOf(first);
      const anchored = source !== undefined && name === 're.match' ? source.replace(/^\^?/, '^') : source;
      return testOf(second, ...matchProves(anchored, name === 're.fullmatch'));
    }
    case 're.sub':
      return replaced(third, first, second, true, true);
    case 'util.format':
      return built(
        run,
        fill(stringOf(first) ?? '', /(%[sdij])/, (slot, index) => (slot === '%s' && args[index + 1]) || UNKNOWN),
        module,
        at,
      );
    case 'Object.entries':
      return pairsOf(first);
    case 'builtins.enumerate':
      return listOf(itemsOf(first).map((item) => listOf([UNKNOWN, item])));
    case 'Object.keys':
      return listOf(itemsOf(first));
    case 'Object.values':
      return listOf(itemsOf(pairsOf(first)).map((pair) => itemsOf(pair)[1] ?? UNKNOWN));
    case 'Object.assign':
      if (first.is === 'object' && first.bases.length < 8) first.bases.push(...args.slice(1, 5));
      return first;
    case 'Object.defineProperty':
      return defineProperty(run, site);
    case 'Object.hasOwn':
      return contains(first, second);
    case 'Number.isInteger':
    case 'Number.isFinite':
    case 'net.isIP':
      return testOf(first, SAFE);
    case 'isNaN':
      return testOf(first, 0, SAFE);
    case 'builtins.isinstance':
      return second.is === 'outside' && /\.(int|float|bool)$/.test(second.name) ? testOf(first, SAFE) : UNKNOWN;
    case 'builtins.any':
    case 'builtins.all':
      return either(itemsOf(first));
    case 'builtins.getattr':
      return lookUp(run, first, second);
    case 'os.path.commonpath':
      return testOf(first, safeFor('path'));
    case 'os.getenv':
    case 'os.environ.get':
      return either([UNKNOWN, second]);
    case 'asyncio.to_thread':
    case 'anyio.to_thread.run_sync':
      return onward(first, args.slice(1));
    case 'functools.partial':
      return first.is === 'function' ? { ...first, bound: args.slice(1) } : first;
  }
  if (name.endsWith('.joinpath')) return built(run, joined([UNKNOWN, ...args], constant('/')), module, at);
  if (name.endsWith('.run_in_executor')) return onward(second, args.slice(2));
  // An outside validator cannot be read, so it counts as a check and no more.
  return /(^|\.)(validat|is(Valid|Safe|_valid|_safe))/.test(name) && isTainted(first)
    ? testOf(first, CHECKED)
    : undefined;
}
