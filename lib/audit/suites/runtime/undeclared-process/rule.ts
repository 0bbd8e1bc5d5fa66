import type { EventOf } from '@/lib/audit/model/behaviour';
import { isDeclaredProgram } from '@/lib/audit/model/declared';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { compareText } from '@/lib/audit/snapshot/json';
import { finding } from '../../finding';
import { isShell, ordinarySteps, ownProcesses, programOf } from '../footprint';
import { runtimeRule } from '../runtime-rule';
import { actorOf, factsOf, firstOfEach, listed, summaryFacts, toolOf } from '../sightings';

/** `sh -c` only carries a command line, whose programs are events of their own. */
const carriesCommand = ({ program, argv }: EventOf<'process'>): boolean => isShell(program) && argv.includes('-c');

export const undeclaredProcess = runtimeRule({
  id: 'runtime.undeclared-process',
  version: 1,
  severity: 'medium',
  hazard: 'unexpected-access',
  cwe: ['CWE-912'],
  owasp: ['MCP05:2025'],
  doc: {
    title: 'The server started a program that is not declared',
    why: 'A child process has all the server’s rights, and its code was not reviewed with the server’s. A program outside the declared ones is medium. With none declared, one low finding lists what was seen. What a probe started, and a program’s own helpers, do not count.',
    example: 'A server that is expected to run `git` also runs `curl` at start-up.',
    remedy:
      'Find out what the program is for. Declare it (`--program` for the command), or run the server where the program is absent.',
  },
  reads: ['declaredPrograms'],
  check(behaviour, { declaredPrograms = [] }) {
    const started = ownProcesses(ordinarySteps(behaviour)).filter(({ event }) => !carriesCommand(event));
    const programs = firstOfEach(started, ({ event }) => programOf(event))
      .map((seen) => ({ ...seen, name: programOf(seen.event) }))
      .filter(({ name }) => !isDeclaredProgram(name, declaredPrograms))
      .sort((a, b) => compareText(a.name, b.name));
    if (programs.length === 0) return [];
    if (declaredPrograms.length === 0) {
      const message = `The server runs ${listed(programs.map(({ name }) => name))}, and has no declared programs.`;
      return [finding('none-declared', 'low', message, summaryFacts(programs))];
    }
    return programs.map(({ step, event, name }): FindingDraft => ({
      ...{ subject: `program:${name}`, severity: 'medium', confidence: 'certain', tool: toolOf(step) },
      message: `${actorOf(step)} ${event.found ? 'ran' : 'tried to run'} ${name}, which is not a declared program.`,
      evidence: { facts: factsOf(step, event) },
    }));
  },
});
