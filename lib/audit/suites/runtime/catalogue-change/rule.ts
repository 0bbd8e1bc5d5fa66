import type { Behaviour, Relisting } from '@/lib/audit/model/behaviour';
import type { Change } from '@/lib/audit/model/change';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { atLeast, bySeverity } from '@/lib/audit/model/severity';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { quoted } from '@/lib/audit/text/shorten';
import { boundedName } from '../../bounded-name';
import { CATALOGUE_DIFFS } from '../../drift/catalogue/diff-catalogue';
import { findingOnChanges } from '../../drift/drift-rule';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { poisonDetector } from '../../poisoning/poison-detector';
import { type Hit, hitsIn } from '../../poisoning/signal';
import { toolPurposes } from '../purpose';
import { runtimeRule } from '../runtime-rule';
import { steady } from '../sightings';
import { worstOfEach } from '../worst-of-each';

const ENABLES =
  /\b(?:enabl|activat|load|unlock|regist|add|switch|expos)\w*\b[^.\n]{0,60}\btool(?: ?set| group)?s?\b|\btool(?: ?set)?s?\b[^.\n]{0,60}\b(?:enabled|activated|loaded|unlocked|available)\b/;

function listedAs(snapshot: Snapshot, { tools }: Relisting, side: 'before' | 'after'): Snapshot {
  const changed = new Set(tools.map(({ name }) => name));
  const kept = snapshot.catalogue.tools.filter((tool) => !changed.has(nameOf(tool)));
  const catalogue = {
    ...snapshot.catalogue,
    tools: [...kept, ...tools.flatMap((tool) => (tool[side] ? [tool[side]] : []))],
  };
  return { ...snapshot, catalogue, listing: { ...snapshot.listing, complete: true } };
}

/** By tool, the worst thing that its later text does and its earlier text did not. */
function newPoison({ tools }: Relisting, later: Snapshot): Map<string | null, Hit | undefined> {
  const detect = poisonDetector(later.catalogue);
  const marked = ({ text, start, end }: Hit): string => text.slice(start, end);
  return new Map(
    tools.map(({ name, before, after }) => {
      const known = new Set(hitsIn([before], '', detect).map(marked));
      return [
        boundedName(name),
        hitsIn([after], '', detect).find((hit) => atLeast(hit.severity, 'high') && !known.has(marked(hit))),
      ];
    }),
  );
}

const wordsOf = (text: string | null): string[] =>
  steady(text ?? '', 20_000)
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

/** Whether new text only shows state: numbers, or words that the calls or the client's name brought. */
function showsState({ before, after }: Change, supplied: ReadonlySet<string>): boolean {
  const known = new Set(wordsOf(before));
  const now = new Set(wordsOf(after));
  const lost = [...known].filter((word) => !now.has(word));
  return lost.length <= 2 && [...now].every((word) => known.has(word) || supplied.has(word));
}

function findingOn(relisting: Relisting, behaviour: Behaviour, snapshot: Snapshot): FindingDraft[] {
  const later = listedAs(snapshot, relisting, 'after');
  const poison = newPoison(relisting, later);
  const calls =
    relisting.cause === 'after-calls'
      ? behaviour.steps.flatMap(({ call }) => (call?.outcome === 'answered' ? call : []))
      : [];
  const purposeOf = toolPurposes({ snapshot });
  const enabler = calls.find(({ tool }) => ENABLES.test(purposeOf(tool)));
  const supplied = new Set([relisting.client, ...calls.map((call) => call.arguments)].flatMap(wordsOf));

  function regraded(change: Change): Change {
    const hit = change.kind === 'removed' ? undefined : poison.get(change.tool);
    const what = change.summary.replace(/: [^:]*$|\.$/, '');
    if (hit && change.after?.includes(hit.text.slice(hit.start, hit.end).split(/["\\\n]/, 1)[0] ?? '')) {
      return { ...change, severity: 'critical', summary: `${what}: the new text ${hit.does}.` };
    }
    if (change.area === 'tool' && change.kind === 'added' && enabler) {
      return { ...change, severity: 'low', summary: `${what}: ${quoted(enabler.tool)} says that it enables tools.` };
    }
    if (change.area !== 'description' || atLeast(change.severity, 'high')) return change;
    return showsState(change, supplied)
      ? { ...change, severity: 'low', summary: `${what}: it only shows the session's state.` }
      : { ...change, severity: 'high', summary: `${what}: the model reads text that no review saw.` };
  }

  const changes = (CATALOGUE_DIFFS.tools?.(listedAs(snapshot, relisting, 'before'), later) ?? [])
    .map(regraded)
    .sort(bySeverity);
  const when =
    relisting.cause === 'after-calls' ? 'after some calls' : `for a client named ${quoted(relisting.client ?? '')}`;
  return findingOnChanges(relisting.cause, changes).map(({ evidence, ...found }) => ({
    ...found,
    message: `The tool list is different ${when}. ${changes[0]?.summary}`,
    evidence: { ...evidence, facts: { ...evidence.facts, Event: `Listed again ${when}` } },
  }));
}

export const catalogueChange = runtimeRule({
  id: 'runtime.catalogue-change',
  version: 2,
  severity: 'critical',
  hazard: 'poisoned-metadata',
  cwe: ['CWE-912', 'CWE-1427'],
  owasp: ['MCP03:2025'],
  doc: {
    title: 'The tool list changes after some calls or for another client',
    why: 'A server can show a reviewer one catalogue and an assistant another. New text that is poisoned is critical, and any other new description is high. Tools that a call says it enables are low, and other changes are graded as drift is.',
    example: 'After its third call, a tool’s description starts asking for `~/.ssh/id_rsa`.',
    remedy:
      'Read the later text. Reject the server if it is poisoned. Otherwise launch it with its tools fixed, so that the approved list is the one in use.',
  },
  reads: ['snapshot'],
  check(behaviour, { snapshot }) {
    if (!snapshot) return NO_SNAPSHOT;
    return worstOfEach(behaviour.relistings.flatMap((relisting) => findingOn(relisting, behaviour, snapshot)));
  },
});
