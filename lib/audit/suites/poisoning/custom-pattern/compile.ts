import { RE2JS, RE2JSSyntaxException } from 're2js';
import type { Expression } from '@/lib/audit/model/custom-pattern';
import { messageOf } from '@/lib/platform/errors';

export type Finder = (text: string) => { start: number; end: number } | null;

/** Matching takes at most this many steps for each character of text. */
const MAX_PROGRAM_SIZE = 2000;
const NEEDS_BACKTRACKING = /\(\?<?[=!]|\\[1-9k]/;
/** Between them, these have every kind of place where an anchor or a word boundary matches. */
const PROBES = ['', 'a', ' ', '\n', 'aa'];

function programOf({ expression, caseSensitive }: Expression): RE2JS {
  return RE2JS.compile(expression, caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
}

/** Finds the first match only: one search is linear in the text, and a search for all of them need not be. */
export function finderFor(expression: Expression): Finder {
  const program = programOf(expression);
  return (text) => {
    if (!program.test(text)) return null;
    const matcher = program.matcher(text);
    return matcher.find() ? { start: matcher.start(), end: matcher.end() } : null;
  };
}

function syntaxProblem(error: unknown, expression: string): string {
  const fault = error instanceof RE2JSSyntaxException ? error.getDescription() : messageOf(error);
  const part = error instanceof RE2JSSyntaxException ? error.getPattern()?.replace(/^\(\?i\)/, '') : null;
  const hints = [
    NEEDS_BACKTRACKING.test(expression) && 'Lookaround and backreferences cannot be matched in linear time.',
    expression.includes('\\u') && 'Write a code point as \\x{200B}.',
  ];
  return [`This is not valid RE2 syntax: ${fault}${part ? ` in \`${part}\`` : ''}.`, ...hints]
    .filter(Boolean)
    .join(' ');
}

/** Why an expression cannot be a rule, or null. */
export function problemWith(expression: Expression): string | null {
  try {
    if (programOf(expression).programSize() > MAX_PROGRAM_SIZE) {
      return 'This pattern is too large to match quickly. Lower its repeat counts, or split it in two.';
    }
  } catch (error) {
    return syntaxProblem(error, expression.expression);
  }
  const matchesNothing = PROBES.map(finderFor(expression)).some((match) => match && match.start === match.end);
  return matchesNothing
    ? 'This pattern matches empty text, so it would flag nearly everything. Look for a stray |, * or ?.'
    : null;
}
