import { validateHeaderName, validateHeaderValue } from 'node:http';
import { type Suite, SUITES } from '@/lib/audit/model/rule';
import { RULES } from '@/lib/audit/suites/registry';
import { AppError } from '@/lib/platform/errors';

// A malformed --env or --header may be all secret, so no message here quotes one.

const MAX_TIMEOUT_SECONDS = 86_400;

const position = (flag: string, index: number, all: readonly string[]): string =>
  all.length > 1 ? `${flag} number ${index + 1}` : flag;

export function parseEnv(pairs: readonly string[]): Record<string, string> {
  const entries = pairs.map((pair, index) => {
    const [, name, value] = /^([A-Za-z_][\w.-]{0,299})=([^]*)$/.exec(pair) ?? [];
    if (name !== undefined && value !== undefined) return [name, value] as const;
    throw new AppError('invalid', `${position('--env', index, pairs)} is not of the form NAME=VALUE.`);
  });
  return Object.fromEntries(entries);
}

export function isHeader(name: string, value: string): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return true;
  } catch {
    return false;
  }
}

export function parseHeaders(lines: readonly string[]): Record<string, string> {
  const entries = lines.map((line, index) => {
    const [, name = '', value = ''] = (/^([^:]{1,300}):([^]*)$/.exec(line) ?? []).map((part) => part.trim());
    const flag = position('--header', index, lines);
    if (!isHeader(name, value)) {
      throw new AppError('invalid', `${flag} is not a header. Write it in quotes, on one line: 'Name: value'.`);
    }
    return [name.toLowerCase(), [name, value]] as const;
  });
  return Object.fromEntries(new Map(entries).values());
}

/** A flag may be repeated, or hold a list. */
export function wordsOf(lists: readonly string[]): string[] {
  return [...new Set(lists.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean))];
}

/** A URL stands for its host. */
export function parseHosts(flag: string, lists: readonly string[]): string[] {
  return wordsOf(lists).map((word, index, all) => {
    const host = (word.includes('://') && URL.canParse(word) ? new URL(word).host : word).toLowerCase();
    if (/^(\*\.)?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/.test(host)) return host;
    const forms = 'api.example.test, *.example.test or db.example.test:5432';
    throw new AppError('invalid', `${position(flag, index, all)} is not a host, such as ${forms}.`);
  });
}

export function parseTimeout(seconds: string): number {
  const value = Number(seconds);
  if (value > 0 && value <= MAX_TIMEOUT_SECONDS) return Math.ceil(value * 1000);
  throw new AppError('invalid', `--timeout takes seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}, not "${seconds}".`);
}

const RUNNABLE_SUITES = SUITES.filter((suite) => RULES.some((rule) => rule.suite === suite));

/** The suites to run, and a sentence for each that was asked for and cannot run. */
export function chooseSuites(
  lists: readonly string[],
  hasBaseline: boolean,
  hasTasks = false,
): { suites: Suite[]; leftOut: string[] } {
  if (lists.length === 0) return { suites: RUNNABLE_SUITES, leftOut: [] };
  const asked = new Set(wordsOf(lists).map((word) => word.toLowerCase()));
  const suites = RUNNABLE_SUITES.filter((suite) => asked.has(suite) || (suite === 'drift' && hasBaseline));
  if (hasTasks) suites.push('synthetic');
  const leftOut = [...asked]
    .filter((name) => !suites.some((suite) => suite === name))
    .map((name) =>
      SUITES.some((suite) => suite === name)
        ? `The suite "${name}" ${name === 'synthetic' ? 'needs --tasks' : 'runs only in the portal'}.`
        : `There is no suite called "${name}".`,
    );
  if (suites.length > 0) return { suites, leftOut };
  throw new AppError('invalid', [...leftOut, `--suite takes any of: ${RUNNABLE_SUITES.join(', ')}.`].join(' '));
}
