import { WHOLE_ENVIRONMENT, type Mark, type ScriptMarks } from './read-script';
import type { Vocabulary } from './vocabulary';
import { COMPILER_WORDS, hostsIn, isCompilerPackage, packageOf, wordsIn } from './words';

/** Something in a built script that its source does not have. */
export interface Foreign extends Mark {
  kind: 'import' | 'address' | 'call' | 'text';
}

/** What a build stamps in or encodes: versions, hashes, dates, ids, the names of chunks, pictures and fonts. */
const STAMP =
  /^(v?\d+\.\d+\.\d+[\w.+-]*|(sentry-dbid-)?[\da-f-]{7,64}|[\d:.TZ-]+|[\w./-]+\.([cm]?js|css|map|tsx?))$|^data:(image|font)\//i;
const COMPILER_HOSTS = ['rolldown.rs', 'github.com', 'www.w3.org'];
const RUNS_AS_DATA = /\.(map|ts|txt|md|png|jpe?g|dat|bin|log)$/;
const NEW_WORDS = 3;
const NEW_PAIRS = 5;

function foreignText(strings: Mark[], known: Vocabulary): Foreign[] {
  const isNew = (word: string): boolean => word.length > 3 && !known.words.has(word) && !COMPILER_WORDS.has(word);
  const isOwn = (word: string): boolean => word.length > 3 && !COMPILER_WORDS.has(word);
  const newWords = new Set<string>();
  const [certain, slight]: [Foreign[], Foreign[]] = [[], []];
  for (const { value, offset } of strings) {
    const host = hostsIn(value).find((name) => !known.hosts.has(name) && !COMPILER_HOSTS.includes(name));
    if (host) certain.push({ kind: 'address', value: host, offset });
    if (host || STAMP.test(value)) continue;
    const words = wordsIn(value);
    // A lone name is a property or a class, which minifiers make up and rename.
    const fresh = /^[\w$#]{1,39}$/.test(value) ? [] : words.filter(isNew);
    const pairs = words.filter((word, at) => at > 0 && isOwn(word) && !known.pairs.has(`${words[at - 1]} ${word}`));
    const reworded = pairs.length >= NEW_PAIRS && (fresh.length > 0 || pairs.length > words.length / 4);
    const telling = fresh.length > 0 && (value.includes('://') || /[\w+/=]{40}/.test(value));
    if (reworded || telling) certain.push({ kind: 'text', value, offset });
    else if (fresh.length > 0) slight.push({ kind: 'text', value, offset });
    for (const word of fresh) newWords.add(word);
  }
  return newWords.size >= NEW_WORDS ? [...certain, ...slight] : certain;
}

/** With `original`, the one file that it was compiled from, imports and calls must come from that file. */
export function foreignMarks(built: ScriptMarks, known: Vocabulary, original?: ScriptMarks): Foreign[] {
  const packages = original ? new Set(original.imports.map(({ value }) => packageOf(value) ?? value)) : known.packages;
  const imports = built.imports.filter(({ value }) => {
    const name = packageOf(value);
    if (name === null) return RUNS_AS_DATA.test(value) && !known.packages.has(value);
    return !packages.has(name) && !isCompilerPackage(name) && !/\/jsx(-dev)?-runtime$/.test(value);
  });
  const seen = new Map<string, number>();
  const calls = built.calls.filter(({ value }) => {
    seen.set(value, (seen.get(value) ?? 0) + 1);
    if (value === `${WHOLE_ENVIRONMENT}.NODE_ENV`) return false;
    if (!original) return !known.calls.has(value);
    // Compiling `a?.b` and `a ?? b` for an older engine repeats `a`.
    const repeats = value.startsWith(WHOLE_ENVIRONMENT) ? 3 : 1;
    return (seen.get(value) ?? 0) > repeats * (original.mentions.get(value) ?? 0);
  });
  return [
    ...imports.map((mark): Foreign => ({ ...mark, kind: 'import' })),
    ...calls.map((mark): Foreign => ({ ...mark, kind: 'call' })),
    ...foreignText(built.strings, known),
  ];
}

const HOSTILE_TEXT =
  /\b(curl|wget)\b[^|\n]{0,300}\|\s*(ba|z)?sh\b|\/dev\/tcp\/|\bnc\s+-e\b|powershell[^\n]{0,80}\s-enc\w*\s+[\w+/]{20}/i;
const HARVEST = /JSON\.stringify\(\s*process\.env\s*\)/;
const DECODED_CODE = /\b(eval|Function|exec(Sync)?)\(\s*(atob|Buffer\.from)\(/;
const REACH = 300;

/** Of what a bundle has beyond its source, what no ordinary library would have brought. */
export function unlikeLibraries(foreign: Foreign[], text: string): Foreign[] {
  const around = (offset: number): string => text.slice(Math.max(0, offset - REACH), offset + REACH);
  const from = (offset: number): string => text.slice(offset, offset + REACH);
  return foreign.filter(({ kind, offset }) => {
    if (kind === 'address' && HARVEST.test(around(offset))) return true;
    if (kind === 'call') return from(offset).search(DECODED_CODE) === 0;
    return HOSTILE_TEXT.test(from(offset)) && /\b(exec|spawn)\w*\)?\(/.test(around(offset));
  });
}
