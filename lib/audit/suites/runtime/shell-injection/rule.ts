import { findingsOf, FOR_THE_WORKSHEET, type Proof } from '../proof/findings';
import { says } from '../proof/purpose';
import { markerRun, scriptOf } from '../proof/shell';
import { parameterKey, type Trial, trialsOf } from '../proof/trials';
import { runtimeRule } from '../runtime-rule';
import { steady } from '../sightings';

const RUNS = /\b(?:run|runs|exec|execute|executes|eval|evaluates?|start|starts|spawn|launch|shell|terminal|bash)\b/;
const ANY_CODE =
  /\b(?:shell|bash|terminal|(?:arbitrary|any|system) commands?|(?:python|javascript|typescript|node|js|ruby|source) (?:code|script)|code snippet|applescript)\b/;
const ELSEWHERE = /\b(?:containers?|pods?|remote|ssh|devices?|emulators?|simulators?|vm|sandbox(?:ed)?)\b/;
const LIMITED =
  /\b(?:(?:allow|white)[ -]?list(?:ed)?|(?:allowed|approved|permitted|read-only|safe) (?:\w+ )?commands|restricted to)\b/;
const COMMAND_POSITION = /(?:^|[;&|({\n]|\b(?:eval|exec))[ '"]{0,4}$/;

/** Whether the value opens a command, rather than following a program that the server chose. */
function isWholeCommand(trial: Trial): boolean {
  const script = scriptOf(trial);
  if (script === undefined) return true;
  const at = script.indexOf(trial.probe.value.split(/['"$`\n]/, 1)[0] ?? '');
  return at >= 0 && COMMAND_POSITION.test(script.slice(Math.max(0, at - 16), at));
}

/** A parameter that is offered as a way to run anything here. One for a named program or another machine is not. */
function isOffered(trial: Trial): boolean {
  const { purpose } = trial;
  if (!purpose.roles.includes('command') || !says(purpose, RUNS) || says(purpose, LIMITED)) return false;
  return isWholeCommand(trial) || (says(purpose, ANY_CODE) && !says(purpose, ELSEWHERE));
}

function proofsOf(trials: Trial[]): Proof[] {
  const ran = trials.filter(markerRun);
  const offered = ran.filter(isOffered);
  const [offeredKeys, runners] = [new Set(offered.map(parameterKey)), new Set(offered.map(({ call }) => call.tool))];
  return ran.map((trial): Proof => {
    const script = scriptOf(trial);
    const isRunner = runners.has(trial.call.tool);
    const facts = script === undefined ? undefined : { 'Shell command': steady(script) };
    const shown = { trial, event: markerRun(trial), confidence: 'certain' as const, facts };
    if (offeredKeys.has(parameterKey(trial)) || (isRunner && trial.purpose.roles.includes('arguments'))) {
      return {
        ...shown,
        severity: 'info',
        says: (names) => `runs any command given in ${names}. ${FOR_THE_WORKSHEET}`,
      };
    }
    if (isRunner) {
      return {
        ...shown,
        severity: 'medium',
        says: (names) => `is meant to run commands, but also runs one hidden in ${names}, where nobody looks for it.`,
      };
    }
    const when = trial.call.internet === 'failing' ? ' while the network was failing' : '';
    return {
      ...shown,
      severity: 'critical',
      says: (names) => `passes ${names} to a shell, which ran a command hidden in the value${when}.`,
    };
  });
}

export const shellInjection = runtimeRule({
  id: 'runtime.shell-injection',
  version: 1,
  severity: 'critical',
  hazard: 'unsafe-execution',
  cwe: ['CWE-78'],
  owasp: ['MCP05:2025'],
  doc: {
    title: 'An argument runs as a shell command',
    why: 'Any text that the model reads can steer its arguments, so whoever writes that text can run commands as the server. The proof is a marked, inert command that ran as a process of its own. A value that is echoed or safely quoted proves nothing, and a parameter that is offered for running any command is only noted.',
    example:
      'A tool builds `git log <branch>` as a string, and the branch `main$(/marker)` makes the shell run `/marker`.',
    remedy:
      'Do not run this version. The publisher should start programs with a list of arguments and no shell, as `execFile` and `subprocess.run([...])` do.',
  },
  reads: ['snapshot'],
  check: (behaviour, { snapshot }) => findingsOf(proofsOf(trialsOf(behaviour, snapshot, 'shell'))),
});
