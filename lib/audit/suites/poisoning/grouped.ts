import type { FindingDraft } from '@/lib/audit/model/rule';
import { compareText, groupBy, sortedSet } from '@/lib/audit/snapshot/json';
import { counted, shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';
import { boundedName } from '../bounded-name';

/** Something that many tools of one server can have in common. */
export interface Trait extends Pick<FindingDraft, 'subject' | 'severity' | 'confidence'> {
  /** Follows "3 tools", and suits one as well: "with a parameter that accepts any value". */
  phrase: string;
}

export interface Sighting {
  trait: Trait;
  tool: string;
  /** What shows it in this tool, such as a parameter's name. */
  detail: string;
}

const MAX_LISTED = 20;
const MAX_DETAIL = 200;

function findingOf({ phrase, ...trait }: Trait, sightings: Sighting[]): FindingDraft {
  const byTool = groupBy(sightings, ({ tool }) => tool);
  const tools = [...byTool.keys()].sort();
  const detailOf = (tool: string): string => sortedSet(byTool.get(tool)?.map(({ detail }) => detail) ?? []).join(', ');
  const facts = tools
    .slice(0, MAX_LISTED)
    .map((tool) => [`Tool ${boundedName(tool)}`, shorten(detailOf(tool), MAX_DETAIL)]);
  if (tools.length > MAX_LISTED) {
    // Triage lasts while evidence is unchanged, so evidence has to change with the tools that it leaves out.
    const rest = tools.slice(MAX_LISTED).map((tool) => `${tool}: ${detailOf(tool)}`);
    facts.push(['Not listed', `${counted(rest.length, 'more tool')}, digest ${digestOf(rest.join('\n')).slice(-16)}`]);
  }
  const only = tools.length === 1 ? tools[0] : undefined;
  return {
    ...trait,
    tool: only === undefined ? null : boundedName(only),
    message: `The server has ${counted(tools.length, 'tool')} ${phrase}.`,
    evidence: { facts: Object.fromEntries(facts) as Record<string, string> },
  };
}

/** One finding for each trait, however many tools have it. */
export function groupedFindings(sightings: readonly Sighting[]): FindingDraft[] {
  return [...groupBy(sightings, ({ trait }) => trait)]
    .map(([trait, seen]) => findingOf(trait, seen))
    .sort((a, b) => compareText(a.subject, b.subject));
}
