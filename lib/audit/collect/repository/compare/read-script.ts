import { setImmediate as nextTurn } from 'node:timers/promises';
import jsTokens from 'js-tokens';

export interface Mark {
  value: string;
  offset: number;
}

/** What survives compiling, bundling and minifying a script. Tokens suffice, and read every dialect alike. */
export interface ScriptMarks {
  strings: Mark[];
  imports: Mark[];
  /** Imports that no compiler can drop as mere types. */
  usedImports: string[];
  /** Sensitive calls, and reads of the environment. */
  calls: Mark[];
  /** How often each of those is named at all. */
  mentions: Map<string, number>;
  /** In tokens. */
  length: number;
}

interface Token extends Mark {
  isString: boolean;
}

const SENSITIVE = new Set(
  `eval Function exec execSync execFile execFileSync spawn spawnSync fork dlopen runInThisContext runInNewContext
  runInContext _compile fetch XMLHttpRequest WebSocket sendBeacon request connect createConnection createServer
  resolveTxt atob createDecipheriv readFile readFileSync createReadStream writeFile writeFileSync appendFile
  appendFileSync chmodSync rmSync unlinkSync homedir`.split(/\s+/),
);
export const WHOLE_ENVIRONMENT = 'process.env';
const COMPUTED_IMPORT = 'import of a computed name';
/** How compilers' helpers reach the global object. */
const HELPER_BODIES = ['return this', 'r'];
const BEFORE_VALUE = ['extends', '(', 'new', 'default', 'return', '...'];
const TOKENS_PER_TURN = 50_000;
const ESCAPE = /\\(?:u\{([\da-f]{1,6})\}|u([\da-f]{4})|x([\da-f]{2})|(\r?\n)|(.))/gis;

export function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (_all, braced?: string, unit?: string, byte?: string, eol?: string, other = '') => {
    const hex = braced ?? unit ?? byte;
    if (hex) return String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff));
    return eol ? '' : 'nrtbfv0'.includes(other) ? ' ' : other;
  });
}

/** Without comments and spacing. */
export async function tokensOf(text: string): Promise<Token[]> {
  const tokens: Token[] = [];
  let offset = 0;
  for (const { type, value } of jsTokens(text)) {
    const start = offset;
    offset += value.length;
    if (/Comment$|^WhiteSpace|^LineTerm/.test(type)) continue;
    const isString = type === 'StringLiteral' || type.includes('Template');
    const inner = isString ? value.slice(1, value.endsWith('${') ? -2 : -1) : value;
    tokens.push({ value: isString || type === 'IdentifierName' ? unescaped(inner) : inner, offset: start, isString });
    if (tokens.length % TOKENS_PER_TURN === 0) await nextTurn();
  }
  return tokens;
}

export async function readScript(text: string): Promise<ScriptMarks> {
  const tokens = await tokensOf(text);
  const marks: ScriptMarks = {
    strings: [],
    imports: [],
    usedImports: [],
    calls: [],
    mentions: new Map(),
    length: tokens.length,
  };
  const word = (index: number): string | undefined => (tokens[index]?.isString ? undefined : tokens[index]?.value);
  const loads = (index: number): boolean => /^(import|_*require)$/.test(word(index) ?? '') && word(index + 1) === '(';
  const usedAsValues = new Set<string>();
  const statements: { from: string; names: string[] }[] = [];
  let names: string[] = [];

  function note(value: string, offset: number, called: boolean, times = 1): void {
    marks.mentions.set(value, (marks.mentions.get(value) ?? 0) + times);
    if (called) marks.calls.push({ value, offset });
  }

  tokens.forEach(({ value, offset, isString }, index) => {
    const [before, next] = [word(index - 1), word(index + 1)];
    if (isString) {
      const called = loads(index - 2) && (next === ')' || next === ',');
      if (called || before === 'from' || before === 'import') {
        marks.imports.push({ value, offset });
        if (before === 'from') statements.push({ from: value, names: names.splice(0) });
        else marks.usedImports.push(value);
      } else marks.strings.push({ value, offset });
      if (before === '[' && SENSITIVE.has(value)) note(value, offset, word(index + 2) === '(');
      return;
    }
    if (value === 'import' || value === 'export') names = [];
    if (names.length < 200) names.push(value);
    if (value === '}' && names[0] === 'export' && names[1] === '{' && next !== 'from') {
      for (const name of names.splice(0)) usedAsValues.add(name);
    }
    if (next === '(' || next === '.' || BEFORE_VALUE.includes(before ?? '')) usedAsValues.add(value);
    if (SENSITIVE.has(value)) {
      const called = next === '(' || (next === ')' && word(index + 2) === '(');
      const helper = value === 'Function' && HELPER_BODIES.includes(tokens[index + 2]?.value ?? '');
      // A compiler may put the original name wherever an alias stood.
      note(value, offset, called && !helper, next === 'as' ? Infinity : 1);
    } else if (value === 'env' && word(index - 2) === 'process') {
      const named = next === '.' || next === '?.' || (next === '[' && tokens[index + 2]?.isString);
      note(named ? `${WHOLE_ENVIRONMENT}.${tokens[index + 2]?.value}` : WHOLE_ENVIRONMENT, offset, true);
    } else if (loads(index) && value[0] !== '_' && before !== 'function' && word(index + 2) !== ')') {
      const literal = tokens[index + 2]?.isString && [')', ','].includes(word(index + 3) ?? '');
      if (!literal) note(COMPUTED_IMPORT, offset, true, Infinity);
    }
  });
  for (const { from, names: clause } of statements) {
    const bound = clause.slice(1, -1).filter((name) => /^[\w$]+$/.test(name));
    const used = clause[0] === 'export' || bound.some((name) => usedAsValues.has(name));
    if (used && clause[1] !== 'type') marks.usedImports.push(from);
  }
  // Otherwise it is a regular expression's or a database's.
  const startsPrograms = marks.imports.some(({ value }) => /child_process$|^shelljs$/.test(value));
  return { ...marks, calls: marks.calls.filter(({ value }) => startsPrograms || value !== 'exec') };
}
