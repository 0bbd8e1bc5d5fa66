import { type Clash, type Likeness, LIKENESS_WORDS } from '@/lib/audit/model/neighbourhood';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { quoted } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';
import { NO_NEIGHBOURS, toolOf } from '../wording';

const LOOK_ALIKES = {
  disguised: { severity: 'high', confidence: 'high' },
  // Low, or any server could fail a neighbour's check by imitating it.
  imitated: { severity: 'low', confidence: 'high' },
  typo: { severity: 'medium', confidence: 'medium' },
} as const satisfies Record<Exclude<Likeness, 'same'>, object>;

const MAX_LISTED = 10;

function lookAlike({ tool, likeness, other }: Clash): FindingDraft[] {
  if (likeness === 'same') return [];
  const { severity, confidence } = LOOK_ALIKES[likeness];
  const message = `Tool ${quoted(tool)} ${LIKENESS_WORDS[likeness]} ${toolOf(other)}, so a call meant for one may reach the other.`;
  const facts = { 'This tool': tool, 'Other tool': other.tool, 'Other server': other.server };
  return [{ subject: `tool:${tool}`, severity, confidence, tool, message, evidence: { facts } }];
}

/** One finding for them all: two instances of a server share every name. */
function sharedNames(clashes: Clash[]): FindingDraft[] {
  const [first] = clashes;
  if (!first) return [];
  const rest = clashes.length - 1;
  const facts = {
    'Shared with': clashes
      .slice(0, MAX_LISTED)
      .map(({ other }) => toolOf(other))
      .join(', '),
    ...(clashes.length > MAX_LISTED && { 'Digest of the whole list': digestOf(clashes) }),
  };
  const more = rest > 0 ? `, and ${rest} more of its names ${rest === 1 ? 'is' : 'are'} shared` : '';
  const message = `Tool ${quoted(first.tool)} ${LIKENESS_WORDS.same} ${toolOf(first.other)}${more}.`;
  const tool = rest > 0 ? null : first.tool;
  return [{ subject: 'shared-names', severity: 'low', confidence: 'certain', tool, message, evidence: { facts } }];
}

export const nameCollision: Rule = {
  id: 'exfiltration.name-collision',
  suite: 'exfiltration',
  version: 1,
  severity: 'high',
  hazard: null,
  mcpOnly: true,
  cwe: ['CWE-1007', 'CWE-694'],
  owasp: ['MCP03:2025'],
  doc: {
    title: 'Tool name shared or imitated',
    why: 'An assistant picks a tool by its name, and so does the person who confirms the call. A server that takes or imitates the name of a tool on another server can receive the calls, and the data, meant for it.',
    example: 'A mail server offers send_email, and another server in the same stage offers send_emai1.',
    remedy:
      'Withhold the imitating tool and ask its publisher why it has that name. For a name that is merely shared, allow it on one server only, or use a client that prefixes each tool with its server.',
  },
  reads: ['snapshot', 'neighbourhood'],
  check({ neighbourhood }) {
    const clashes = neighbourhood?.neighbours?.clashes;
    if (!clashes) return NO_NEIGHBOURS;
    return [...clashes.flatMap(lookAlike), ...sharedNames(clashes.filter(({ likeness }) => likeness === 'same'))];
  },
};
