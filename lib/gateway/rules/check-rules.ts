import { shorten } from '@/lib/audit/text/shorten';
import { AppError } from '@/lib/platform/errors';
import { parseEntry } from '../checks/destinations';
import { isAllowedPath } from '../checks/paths';
import { patternOfEntry } from '../checks/patterns';
import {
  rulesOfTool,
  type ArgumentKind,
  type ArgumentRule,
  type GatewayRules,
  type KnownTool,
  type ToolRules,
} from './schemas';

const MAX_TOLD = 10;

/** A field's path, and what is wrong with it. */
type Problem = [field: string, message: string];

const PATTERN = {
  isValid: (entry: string): boolean => patternOfEntry(entry) !== null,
  hint: 'is not a pattern that can be used. Check its brackets, and leave out look-arounds and back-references',
};

const ENTRIES: Partial<Record<ArgumentKind, typeof PATTERN>> = {
  id: PATTERN,
  option: PATTERN,
  path: {
    isValid: (entry) => !entry.includes('*') && isAllowedPath(entry, [entry]),
    hint: 'is not a plain folder. Write it as in /srv/docs, with no *, ".." or variable',
  },
  destination: {
    isValid: (entry) => entry === '*' || parseEntry(entry) !== null,
    hint: 'is not a destination. Give a host, host:port, *.domain or mail address, with no scheme or path',
  },
};

function listProblem({ kind, allow }: ArgumentRule): string | null {
  const entries = ENTRIES[kind];
  if (!entries) return allow.length > 0 ? `The ${kind} comes from the caller’s token. Leave the list empty.` : null;
  if (allow.length === 0 && kind !== 'option') return `An empty list refuses every value. Allow at least one ${kind}.`;
  const bad = allow.find((entry) => !entries.isValid(entry));
  return bad === undefined ? null : `“${shorten(bad, 100)}” ${entries.hint}.`;
}

/** A misspelt name would guard nothing, and nobody would notice. */
function nameProblem(argument: string, known: KnownTool | undefined): string | null {
  const head = (path: string): string | undefined => path.split('.')[0]?.toLowerCase();
  if (!known || known.takesOthers || head(argument) === '*') return null;
  if (known.arguments.some((name) => head(name) === head(argument))) return null;
  return `The tool has no such argument. It takes ${shorten(known.arguments.join(', '), 300) || 'none'}.`;
}

/** Names that were saved before stay, so that a tool which has gone does not stop other edits. */
function toolProblems(rules: ToolRules, saved: ToolRules | undefined, tools: KnownTool[]): Problem[] {
  const name = shorten(rules.tool, 100);
  const known = tools.find((tool) => tool.name === rules.tool);
  if (!known && !saved && tools.length > 0) {
    return [['tool', `The server has no tool called ${name}. Check the spelling.`]];
  }
  return rules.arguments.flatMap((rule, at) => {
    const isNew = !saved?.arguments.some(({ argument }) => argument === rule.argument);
    const problems = { argument: isNew ? nameProblem(rule.argument, known) : null, allow: listProblem(rule) };
    return Object.entries(problems).flatMap(([field, message]): Problem[] =>
      message ? [[`arguments.${at}.${field}`, `${name}, argument ${rule.argument}: ${message}`]] : [],
    );
  });
}

/** Refuses rules that fit the schema but could not do what their author means. */
export function checkRules(rules: GatewayRules, saved: GatewayRules, tools: KnownTool[]): void {
  const problems = rules.tools
    .flatMap((one, at) => {
      const own: Problem[] =
        rulesOfTool(rules, one.tool) === one
          ? toolProblems(one, rulesOfTool(saved, one.tool), tools)
          : [['tool', `${shorten(one.tool, 100)} is listed twice. Put its rules together.`]];
      return own.map(([field, message]): Problem => [`rules.tools.${at}.${field}`, message]);
    })
    .slice(0, MAX_TOLD);
  if (problems.length === 0) return;
  throw new AppError('invalid', problems.map(([, message]) => message).join(' '), Object.fromEntries(problems));
}
