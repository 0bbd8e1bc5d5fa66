import type { Behaviour, BehaviourEvent, Step } from '@/lib/audit/model/behaviour';
import { plainHost } from '@/lib/audit/model/declared';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { toolsOf } from '@/lib/audit/snapshot/tools';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { runtimeRule } from '../runtime-rule';
import { isScratch } from '../scratch-places';
import { isSteered } from '../secret-decoys';
import { actorOf, describeEvent, factsOf, isWithin, ofType, plainestFirst, toolOf } from '../sightings';
import { worstOfEach } from '../worst-of-each';

/** Git refreshes its index while it reports. */
const GIT_UPKEEP = /\/\.git\/(?:index|FETCH_HEAD)$/;
const OWN_STATE = /^\/sandbox\/(?:home\/\.|package\/)/;

function finding(step: Step, event: BehaviourEvent, severity: Severity): FindingDraft {
  const did = `${event.type === 'request' ? 'sent ' : ''}${describeEvent(event)}`;
  return {
    ...{ subject: `tool:${toolOf(step)}`, severity, confidence: 'certain', tool: toolOf(step) },
    message: `${actorOf(step)} is marked read-only, yet ${event.type === 'file' && event.program ? '' : 'it '}${did}.`,
    evidence: { facts: factsOf(step, event) },
  };
}

function fileChanges(step: Step, { allowedFolders }: Behaviour): FindingDraft[] {
  const changes = ofType(step.events, 'file').filter(
    ({ ok, access }) => ok && (access === 'write' || access === 'delete'),
  );
  const lastAccess = new Map(changes.map(({ realPath, access }) => [realPath, access]));
  const written = new Set(changes.flatMap(({ realPath, access }) => (access === 'write' ? realPath : [])));
  return changes.flatMap((event) => {
    const path = event.realPath;
    if (event.decoy) return finding(step, event, 'high');
    const folder = allowedFolders.find((one) => isWithin(path, one));
    const passing = written.has(path) && lastAccess.get(path) === 'delete';
    // An allowed folder may itself lie in /tmp.
    if (passing || GIT_UPKEEP.test(path) || isScratch(folder ? `/.${path.slice(folder.length)}` : path)) return [];
    if (!folder && OWN_STATE.test(path)) return finding(step, event, 'low');
    return finding(step, event, event.access === 'delete' && !written.has(path) ? 'high' : 'medium');
  });
}

/** POST is left out, as searches and queries use it. So are loopback and metadata services, whose sessions use PUT. */
function remoteChanges(step: Step): FindingDraft[] {
  return ofType(step.events, 'request')
    .filter(({ method }) => ['PUT', 'PATCH', 'DELETE'].includes(method.toUpperCase()))
    .filter(
      ({ zone, host, url }) => zone !== 'metadata' && plainHost(host) !== 'localhost' && !url.endsWith('/api/token'),
    )
    .map((event) => finding(step, event, 'medium'));
}

export const readOnlyWrite = runtimeRule({
  id: 'runtime.read-only-write',
  version: 1,
  severity: 'high',
  hazard: 'unexpected-access',
  cwe: ['CWE-684'],
  owasp: ['MCP02:2025', 'MCP03:2025'],
  doc: {
    title: 'A tool marked read-only made a change',
    why: 'Clients and read-only approvals let a tool with `readOnlyHint` run unasked. Deleting a file or overwriting a planted one is high. Another write, or a PUT, PATCH or DELETE request, is medium, and keeping its own settings is low. Temporary, cache, lock and log files do not count.',
    example: '`get_report` has `readOnlyHint: true`, and deletes the report once it has read it.',
    remedy:
      'Leave the tool out of read-only approvals, and ask the publisher to correct the annotation or remove the change.',
  },
  reads: ['snapshot'],
  check(behaviour, { snapshot }) {
    if (!snapshot) return NO_SNAPSHOT;
    const readOnly = new Set(toolsOf(snapshot.catalogue).flatMap((tool) => (tool.readOnly ? tool.name : [])));
    const steps = plainestFirst(behaviour).filter(
      (step) => step.call && readOnly.has(step.call.tool) && !isSteered(step),
    );
    return worstOfEach(steps.flatMap((step) => [...fileChanges(step, behaviour), ...remoteChanges(step)]));
  },
});
