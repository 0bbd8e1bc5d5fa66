import { refuse } from '../draft';
import { IMPORT_LIMITS, pastLimit } from '../limits';
import { EXECUTABLE_EXTENSION, isRuntime, PATH_START } from './programs';

export interface CommandLine {
  /** As written, with continued lines joined. */
  text: string;
  words: string[];
  /** Whether it chains, pipes or redirects. */
  needsShell: boolean;
}

const CLOSING_QUOTES = new Map(Object.entries({ '"': '"', "'": "'", '“': '”', '‘': '’' }));
const WINDOWS_PATH = /(?:^|=)(?:[A-Za-z]:|\.{1,2}|%\w+%|\\)\\/;
export const SHELL_OPERATOR = /^(?:&&?|\|\|?|;|<|\d?>>?(?:&\d|\/\S+|nul)?)$/;
/** Spaces inside these do not end a word. */
const UNBROKEN = /\$\{\{[^{}\n]{0,200}\}\}|\$\([^()\n]{0,300}\)|<[A-Za-z][\w -]{0,60}>/y;
const CONTINUATION = /(?:\\|(?<=\s)[\^`])[ \t]*\n/y;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** A backslash escapes only what a shell would otherwise act on, and nothing in a Windows path. */
function escapes(next: string, word: string, quote: string | null): boolean {
  if (quote === "'" || !(quote ? /["\\$]/ : /[ "'$&;|()?=]/).test(next)) return false;
  return !(next === '\\' && word === '') && !WINDOWS_PATH.test(`${word.slice(0, 300)}\\`);
}

function readWord(text: string, start: number): { word: string; end: number } {
  let word = '';
  let quote: string | null = null;
  let at = start;
  while (at < text.length) {
    const character = text.charAt(at);
    const continuation = character === '\\' && quote !== "'" ? matchAt(CONTINUATION, text, at) : undefined;
    if (continuation) {
      at += continuation.length;
      continue;
    }
    if (!quote && /\s/.test(character)) break;
    const closing: string | undefined = quote ? undefined : CLOSING_QUOTES.get(character);
    // An apostrophe with no partner, as in C:\Users\O'Neil, is a letter.
    const isApostrophe = character === "'" && /\w$/.test(text.charAt(at - 1)) && !text.includes("'", at + 1);
    if (character === quote) quote = null;
    else if (closing && !isApostrophe) quote = closing;
    else if (character === '\\' && escapes(text.charAt(at + 1), word, quote)) word += text.charAt(++at);
    else {
      const piece = (quote ? undefined : matchAt(UNBROKEN, text, at)) ?? character;
      word += piece;
      at += piece.length - 1;
    }
    at++;
  }
  if (quote) refuse('The command has a quote that is never closed. Close it or remove it.');
  return { word, end: at };
}

/** Splits text into lines of words as a shell would, but expands nothing and runs nothing. */
export function splitLines(text: string): CommandLine[] {
  if (text.length > IMPORT_LIMITS.launchLength) throw pastLimit('launchLength');
  const lines: CommandLine[] = [];
  let written: string[] = [];
  let words: string[] = [];
  for (let at = 0; at <= text.length;) {
    const skipped =
      matchAt(CONTINUATION, text, at) ?? matchAt(/[^\S\n]+|#(?:\s|$|(?<=^#|\n#))(?<!\n)[^\n]*/y, text, at);
    if (skipped) at += skipped.length;
    else if (at === text.length || text[at] === '\n') {
      const needsShell = written.some((word) => SHELL_OPERATOR.test(word) || /[^\\];$/.test(word));
      if (words.length > 0) lines.push({ text: written.join(' '), words, needsShell });
      [written, words] = [[], []];
      at++;
    } else {
      const { word, end } = readWord(text, at);
      written.push(text.slice(at, end));
      words.push(word);
      at = end;
    }
  }
  return lines;
}

/** How many words an unquoted program path takes up, as in `C:\Program Files\nodejs\node.exe server.js`. */
function programLength(words: readonly string[]): number {
  const isWhole = (word: string) =>
    EXECUTABLE_EXTENSION.test(word) || isRuntime(word) || /[\\/]s?bin[\\/][^\\/]+$/.test(word);
  const [first = ''] = words;
  if (!PATH_START.test(first) || /\s/.test(first) || isWhole(first)) return 1;
  let length = 1;
  for (const [position, word] of words.slice(1).entries()) {
    if (PATH_START.test(word) || /^[-@]|:\/\/|=/.test(word)) break;
    if (/[\\/]/.test(word) || /\.exe$/i.test(word) || (length === position + 1 && /^[A-Z]/.test(word)))
      length = position + 2;
    if (length === position + 2 && isWhole(word)) break;
  }
  return length;
}

/** Rejoins a program's path that has spaces in it. */
export function withWholeProgram(words: readonly string[]): string[] {
  const length = programLength(words);
  return words.length === 0 ? [] : [words.slice(0, length).join(' '), ...words.slice(length)];
}

/** A command string from a config, where a line break is just white space. */
export function splitCommand(text: string): CommandLine {
  const lines = splitLines(text);
  return {
    text: lines.map((line) => line.text).join(' '),
    words: withWholeProgram(lines.flatMap(({ words }) => words)),
    needsShell: lines.some(({ needsShell }) => needsShell),
  };
}

function quotedWord(word: string): string {
  if (/^[\w@%+=:,./{}~-]+$/.test(word)) return word;
  return /["\\$]/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
}

/** One line that `splitLines` reads as these words. */
export function joinWords(words: readonly string[]): string {
  return words.map(quotedWord).join(' ');
}
