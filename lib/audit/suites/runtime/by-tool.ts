import type { Step } from '@/lib/audit/model/behaviour';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { compareText } from '@/lib/audit/snapshot/json';
import { quoted, shorten } from '@/lib/audit/text/shorten';
import { boundedName } from '../bounded-name';
import { firstOfEach, listed } from './sightings';

const MAX_TOOLS = 40;

export interface ToolNote {
  tool: string;
  note: string;
}

export function notesOn(steps: readonly Step[], noteOf: (step: Step) => string): ToolNote[] {
  return steps.flatMap((step) => (step.call ? { tool: step.call.tool, note: noteOf(step) } : []));
}

/** One finding for something that many tools can share, with the first note on each. None when there are no notes. */
export function oneForAll(
  notes: readonly ToolNote[],
  finding: Pick<FindingDraft, 'subject' | 'severity' | 'confidence'>,
  say: (tools: string) => string,
): FindingDraft[] {
  const each = firstOfEach(notes, ({ tool }) => tool).sort((a, b) => compareText(a.tool, b.tool));
  const [first, second] = each;
  if (!first) return [];
  const facts = each.slice(0, MAX_TOOLS).map(({ tool, note }) => [`Tool ${boundedName(tool)}`, shorten(note, 400)]);
  const others = each.slice(MAX_TOOLS).map(({ tool }) => tool);
  if (others.length > 0) facts.push(['Also', shorten(others.join(', '), 4000)]);
  const message = say(listed(each.map(({ tool }) => quoted(tool))));
  const tool = second ? null : boundedName(first.tool);
  return [{ ...finding, tool, message, evidence: { facts: Object.fromEntries(facts) } }];
}
