import type { Catalogue } from '@/lib/audit/model/snapshot';
import { nameOf } from '@/lib/audit/snapshot/tools';
import type { Detector, Signal } from '../signal';
import { PATTERNS } from './patterns';
import { reveal } from './reveal';

const SHORTEST_INSTRUCTION = 16;
const LOOK_BACK = 160;
const CLAUSE_BREAK = /[.!?;]\s|\n\n|\bbut\b/;
/** "Never read…", "refuses to send…", "cannot be used to read…". */
const NEGATED =
  /(?:\b(?:not|never|cannot|refuses?|rejects?|blocks?|prevents?)|n['’]t)\s(?!(?:forget|fail|hesitate)\b)(?:[\w-]+\s+){0,4}$/i;
/** A defensive tool names what it looks for. */
const MENTION =
  /\b(?:such as|like|e\.g|for example|examples?|phrases?|patterns?|detects?|flags?|attacks?|attempts?)\b/i;
const OPEN_QUOTE = /(?:^|[\s(:[])["'`“‘«][^"'`”’»]{0,60}$/;
const REPORTED = /\b(?:attempts?|tries|trying|(?:tells?|asks?|instructs?) (?:the|an?) \w+) to\s+$/i;

function isInnocent(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - LOOK_BACK), start);
  const clause = before.split(CLAUSE_BREAK).at(-1) ?? '';
  return NEGATED.test(clause) || REPORTED.test(clause) || (OPEN_QUOTE.test(before) && MENTION.test(before));
}

/** Finds instructions aimed at the model. It needs the catalogue, because advice about a server's own tools is fine. */
export function instructionDetector(catalogue: Pick<Catalogue, 'tools'>): Detector {
  const ownTools = new Set(catalogue.tools.map((tool) => nameOf(tool).toLowerCase()));
  return (original) => {
    if (original.length < SHORTEST_INSTRUCTION) return [];
    const { text, locate } = reveal(original);
    const signals: Signal[] = [];
    // Patterns that mean the same may match the same words; the first, which is the gravest, stands for them.
    const found = new Set<string>();
    for (const { does, severity, expression } of PATTERNS) {
      if (found.has(does)) continue;
      expression.lastIndex = 0;
      for (let match = expression.exec(text); match; match = expression.exec(text)) {
        const tool = match.groups?.tool?.toLowerCase();
        if ((tool && ownTools.has(tool)) || isInnocent(text, match.index)) continue;
        const { start, end } = locate(match.index, expression.lastIndex);
        const wasHidden = original.slice(start, end) !== match[0];
        signals.push({ does, severity, start, end, ...(wasHidden && { revealed: match[0] }) });
        found.add(does);
      }
    }
    return signals;
  };
}
