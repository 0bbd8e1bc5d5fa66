import { EXECUTING, flowTrait, sinkTrait } from '@/lib/audit/model/code';
import type { CodePlace } from '@/lib/audit/model/code-place';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { digestOf } from '@/lib/platform/hash';
import { inspectionRule } from '../../inspection-rule';
import { withGap } from '../../source/coverage-gap';

const SHOWN = 20;

interface Addition {
  trait: string;
  places: CodePlace[];
}

function findingOf(subject: string, severity: Severity, what: string, added: Addition[]): FindingDraft[] {
  const traits = sortedSet(added.map(({ trait }) => trait));
  if (traits.length === 0) return [];
  const more = traits.length > 1 ? ` and ${traits.length - 1} more` : '';
  const code = added.slice(0, SHOWN).flatMap(({ places }) => places.slice(-1));
  // Triage lasts while evidence is unchanged, so evidence has to change with what it leaves out.
  const unlisted = traits.length > SHOWN && { 'Digest of all': digestOf(traits) };
  const evidence = { code, facts: { New: traits.slice(0, SHOWN).join('\n'), ...unlisted } };
  return [{ subject, severity, confidence: 'high', tool: null, message: `${what}: "${traits[0]}"${more}.`, evidence }];
}

export const sinksDrift = inspectionRule('code', {
  id: 'drift.sinks',
  suite: 'drift',
  version: 2,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-912'],
  owasp: ['MCP04:2025', 'MCP05:2025'],
  doc: {
    title: 'The code runs commands in a way that it did not at approval',
    why: 'A release can change what it executes and keep every tool’s text. A new or altered command, or a new path to one from an argument, is high. A new way to use files, requests, SQL or imports is low. Moved, reformatted or renamed code is no change.',
    example: '`git status` becomes `git status && curl …`.',
    remedy: 'Read the change. Re-approve the server if it is expected; otherwise go back to the approved version.',
  },
  reads: ['approvedTraits'],
  check(code, { approvedTraits }) {
    const approved = approvedTraits?.code;
    if (!approved) return { notApplicable: 'No analysis of its code was recorded with an approval or baseline.' };
    const known = new Set([...approved.sinks, ...approved.paths]);
    const sinks = code.sinks
      .map((sink) => ({ executes: EXECUTING.includes(sink.kind), trait: sinkTrait(sink), places: [sink.place] }))
      .filter(({ trait }) => !known.has(trait));
    // A path that has gained a check is not new. One that has lost its check is.
    const paths = code.flows
      .filter((flow) => EXECUTING.includes(flow.kind) && !known.has(flowTrait({ ...flow, checked: false })))
      .map((flow) => ({ trait: flowTrait(flow), places: flow.path }))
      .filter(({ trait }) => !known.has(trait));
    const executing = [...sinks.filter(({ executes }) => executes), ...paths];
    return withGap(code, [
      ...findingOf('execution', 'high', 'A command-execution path is new or altered', executing),
      ...findingOf(
        'operations',
        'low',
        'Its code has a new kind of operation',
        sinks.filter(({ executes }) => !executes),
      ),
    ]);
  },
});
