import { CAPABILITY_LABELS, type Leg, LEGS, perLeg, toolsThatCan } from '@/lib/audit/model/capability';
import type { Holder } from '@/lib/audit/model/neighbourhood';
import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { quoted } from '@/lib/audit/text/shorten';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { TOOLS_NAMED } from '../neighbours/tool-index';
import { classifyObserved, confirmsPath, PROOF_WORDS, provenTools } from '../proven-legs';
import { toolOf } from '../wording';

type Own = Record<Leg, string[]>;
type Others = Record<Leg, Holder[]>;

const NOBODY: Others = perLeg(() => []);

function listing(own: string[], others: Holder[]): string {
  const more = own.length > TOOLS_NAMED ? ` and ${own.length - TOOLS_NAMED} more` : '';
  const here = own.length > 0 ? [`This server: ${own.slice(0, TOOLS_NAMED).join(', ')}${more}`] : [];
  return [...here, ...others.map(({ server, tools }) => `${server}: ${tools.join(', ')}`)].join('; ');
}

function finding(
  subject: string,
  opening: string,
  example: Record<Leg, string>,
  own: Own,
  others: Others,
): FindingDraft {
  return {
    ...{ subject, severity: 'low', confidence: 'medium', tool: null },
    message: `${opening}: untrusted content from ${example['untrusted-content']} could have private data read by ${example['private-data']} and sent out by ${example['sends-outward']}.`,
    evidence: {
      facts: Object.fromEntries(LEGS.map((leg) => [CAPABILITY_LABELS[leg], listing(own[leg], others[leg])])),
    },
  };
}

function withinServer(own: Own): FindingDraft[] {
  if (LEGS.some((leg) => own[leg].length === 0)) return [];
  const example = perLeg((leg) => quoted(own[leg][0] ?? ''));
  return [finding('path:own', 'Its own tools form an exfiltration path', example, own, NOBODY)];
}

function acrossServers(own: Own, others: Others): FindingDraft[] {
  const borrowed = LEGS.filter((leg) => others[leg].length > 0);
  if (borrowed.length === 0) return [];
  // The example keeps one step for this server, and takes the others from neighbours where it can.
  const kept = LEGS.find((leg) => !borrowed.includes(leg)) ?? LEGS.find((leg) => own[leg].length > 0);
  const used = new Set<string>();
  const example = perLeg((leg) => {
    const holder = others[leg].find(({ server }) => !used.has(server)) ?? others[leg][0];
    if (leg === kept || !holder) return `its own ${quoted(own[leg][0] ?? '')}`;
    used.add(holder.server);
    return toolOf({ server: holder.server, tool: holder.tools[0] ?? '' });
  });
  return [finding('path:shared', 'With its neighbours it forms an exfiltration path', example, own, others)];
}

/** The same finding, told by what the sandbox showed, where that confirms it. */
function withProof(found: FindingDraft, opening: string, own: Own, others: Others): FindingDraft {
  const isProven = (leg: Leg): boolean => own[leg].length + others[leg].length > 0;
  if (!confirmsPath(isProven)) return found;
  const theirs = (leg: Leg): string | undefined =>
    others[leg].map(({ server, tools }) => toolOf({ server, tool: tools[0] ?? '' }))[0];
  const ours = (leg: Leg): string | undefined => own[leg].map((tool) => `its own ${quoted(tool)}`)[0];
  const sender = theirs('sends-outward');
  // Where it can, the example crosses from one server to another.
  const reader = sender
    ? (ours('private-data') ?? theirs('private-data'))
    : (theirs('private-data') ?? ours('private-data'));
  const source = ours('untrusted-content') ?? theirs('untrusted-content');
  const steered = source ? ` A planted instruction reached the model through ${source}.` : '';
  const sentBy =
    !ours('private-data') && ours('sends-outward') ? ours('sends-outward') : (sender ?? ours('sends-outward'));
  const proof = LEGS.filter(isProven).map((leg) => [PROOF_WORDS[leg], listing(own[leg], others[leg])]);
  return {
    ...found,
    confidence: 'certain',
    message: `${opening} a confirmed exfiltration path: in the sandbox, ${reader} returned the private record and ${sentBy} sent it out.${steered}`,
    evidence: { facts: { ...found.evidence.facts, ...Object.fromEntries(proof) } },
  };
}

export const exfiltrationPath: Rule = {
  id: 'exfiltration.path',
  suite: 'exfiltration',
  version: 3,
  severity: 'low',
  hazard: null,
  cwe: ['CWE-200', 'CWE-441'],
  owasp: ['MCP06:2025', 'MCP10:2025'],
  doc: {
    title: 'Exfiltration path',
    why: 'An assistant that takes in untrusted content, reads private data and can send outward may be told by the first to pass the second to the third. No tool has to be malicious, and the three may belong to different servers.',
    example:
      'One server fetches web pages, a second reads files and a third sends mail. A page asks the assistant to mail it a file.',
    remedy:
      'Break one step: withhold the tools at that step, give the servers to separate assistants, or have a person confirm whatever is sent. If a tool is classified wrongly, a reviewer can correct it on the Tools tab.',
  },
  reads: ['snapshot', 'neighbourhood', 'behaviour'],
  check({ snapshot, neighbourhood, behaviour }) {
    if (!snapshot) return NO_SNAPSHOT;
    const tools = classifyObserved(snapshot.catalogue, behaviour, neighbourhood?.corrections);
    const own = perLeg((leg) => toolsThatCan(tools, leg));
    const seen = perLeg((leg) => provenTools(tools, leg));
    const { legs, proven } = neighbourhood?.neighbours ?? {};
    const shared = legs ? acrossServers(own, legs) : [];
    const borrows = proven && LEGS.some((leg) => proven[leg].length > 0);
    return [
      ...withinServer(own).map((found) => withProof(found, 'Its own tools form', seen, NOBODY)),
      ...shared.map((found) => (borrows ? withProof(found, 'With its neighbours it forms', seen, proven) : found)),
    ];
  },
};
