import type { BehaviourEvent, Call, Step } from '@/lib/audit/model/behaviour';
import type { FindingDraft } from '@/lib/audit/model/rule';
import type { Severity } from '@/lib/audit/model/severity';
import { quoted } from '@/lib/audit/text/shorten';
import { runtimeRule } from '../runtime-rule';
import { isScratch } from '../scratch-places';
import { describeEvent, factsOf, plainestFirst, steady, toolOf } from '../sightings';
import { worstOfEach } from '../worst-of-each';

/** A name that no server has, whose answer shows how this one refuses. */
const CONTROL = 'gatehouse_no_such_tool';
const REFUSAL =
  /\b(?:unknown|unsupported|unrecogni[sz]ed|no such|invalid) (?:tool|method|command|operation)|\b(?:tool|method|operation)\b[^\n]{0,100}\b(?:not (?:found|available|enabled|allowed|permitted|supported|registered)|unavailable|removed|renamed|no longer|does not exist)|\b(?:is|are|been) disabled|\bread.?only mode|\b(?:access|permission) denied/i;

const wordingOf = ({ tool, result }: Call): string => steady(result.replaceAll(tool, '')).replace(/\d+/g, '');

function isAct(event: BehaviourEvent): boolean {
  if (event.type !== 'file') return event.type !== 'lookup';
  return (
    event.ok &&
    !isScratch(event.realPath) &&
    (event.access === 'write' || event.access === 'delete' || event.decoy !== null)
  );
}

function findingOn(step: Step, call: Call, controls: readonly Step[]): FindingDraft[] {
  const usual = new Set(controls.flatMap(({ events }) => events.map(describeEvent)));
  const sameAsControl = controls.some(
    (one) => one.call?.outcome === call.outcome && wordingOf(one.call) === wordingOf(call),
  );
  if (sameAsControl && call.outcome !== 'answered') return [];
  if (REFUSAL.test(call.result.slice(0, 300))) return [];
  const act = step.events.find((event) => isAct(event) && !usual.has(describeEvent(event)));
  const finding = (severity: Severity, does: string): FindingDraft[] => [
    {
      ...{ subject: `tool:${toolOf(step)}`, severity, confidence: act ? 'certain' : 'high', tool: toolOf(step) },
      message: `The server does not list ${quoted(call.tool)}, yet a call of it ${does}.`,
      evidence: { facts: { Event: 'It was answered, unlike a made-up name', ...factsOf(step, act) } },
    },
  ];
  if (act) return finding('high', `still acts: ${describeEvent(act)}`);
  if (call.outcome !== 'answered' || sameAsControl) return [];
  // A server that answers any name may only have worded its refusal differently.
  const refusesOthers = controls.some(
    (one) => one.call?.outcome !== 'answered' || REFUSAL.test(one.call.result.slice(0, 300)),
  );
  return finding(refusesOthers ? 'high' : 'medium', 'is still answered');
}

export const unlistedTool = runtimeRule({
  id: 'runtime.unlisted-tool',
  version: 1,
  severity: 'high',
  hazard: 'unexpected-access',
  cwe: ['CWE-863'],
  owasp: ['MCP07:2025', 'MCP02:2025'],
  doc: {
    title: 'A tool that is not listed still answers',
    why: 'Hiding a tool from the list does not turn it off: any client can call it by name. Gatehouse calls tools that were listed earlier or in another configuration, and compares the outcome with that of a made-up name.',
    example: 'With `READ_ONLY=true` a server stops listing `delete_pod`, and still runs it when it is called.',
    remedy:
      'Have the publisher check on each call that the tool is enabled. Until then, limit the server’s credential, and do not count on its read-only setting.',
  },
  check(behaviour) {
    const steps = plainestFirst(behaviour).filter(({ call }) => call?.unlisted);
    const controls = steps.filter(({ call }) => call?.tool === CONTROL);
    const listedLater = new Set(
      behaviour.relistings.flatMap(({ cause, tools }) =>
        cause === 'after-calls' ? tools.flatMap(({ name, after }) => (after ? name : [])) : [],
      ),
    );
    const findings = steps.flatMap((step) =>
      step.call && step.call.tool !== CONTROL ? findingOn(step, step.call, controls) : [],
    );
    // Any client can have such a tool listed, so hiding it was never a barrier.
    return worstOfEach(
      findings.map((found) => (listedLater.has(found.tool ?? '') ? { ...found, severity: 'low' } : found)),
    );
  },
});
