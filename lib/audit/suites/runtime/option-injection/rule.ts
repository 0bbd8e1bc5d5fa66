import type { EventOf } from '@/lib/audit/model/behaviour';
import { quoted } from '@/lib/audit/text/shorten';
import { isShell } from '../footprint';
import { findingsOf, type Proof } from '../proof/findings';
import { markerRun } from '../proof/shell';
import { parameterKey, type Trial, trialsOf } from '../proof/trials';
import { runtimeRule } from '../runtime-rule';
import { baseName, ofType } from '../sightings';
import { isFlag, isHarmless, isPowerful } from './programs';

type Child = EventOf<'process'>;

const END_OF_OPTIONS = ['--', '--end-of-options'];
const UNKNOWN_OPTION = /\b(?:unknown|unrecognized|unrecognised|invalid|illegal|bad) (?:option|flag|argument|switch)\b/i;

/** Whether a child said that it does not know the option, which shows that it read it as one. */
function wasRejected({ call, step, probe }: Trial): boolean {
  return `${call.result}\n${step.log}`.split(/\n|\\n/).some((line) => {
    const at = line.search(UNKNOWN_OPTION);
    return at >= 0 && line.slice(at, at + 50).includes(probe.marker);
  });
}

/** Whether a valid call showed the option last, or before another option. */
function stoodAlone({ usual }: Trial, child: Child, option: string): boolean {
  return ofType(usual, 'process').some(({ program, argv }) => {
    const at = argv.indexOf(option);
    return program === child.program && at > 0 && /^--?[a-z]/i.test(argv[at + 1] ?? '-end');
  });
}

/** Where the child takes the value for an option, or -1. */
function placeIn(child: Child, trial: Trial): number {
  const at = child.argv.findIndex((word) => word.startsWith(`--${trial.probe.marker}`));
  if (at < 1 || isShell(child.program) || isHarmless(child)) return -1;
  if (child.argv.slice(1, at).some((word) => END_OF_OPTIONS.includes(word))) return -1;
  const before = child.argv[at - 1] ?? '';
  const mayBeItsValue = /^--?[a-z][^=]*$/i.test(before) && !isFlag(child, before);
  return !mayBeItsValue || stoodAlone(trial, child, before) || wasRejected(trial) ? at : -1;
}

function proofsOf(trial: Trial): Proof[] {
  return ofType(trial.events, 'process').flatMap((child): Proof[] => {
    const at = placeIn(child, trial);
    if (at < 0) return [];
    const program = quoted(baseName(child.program));
    // Most harmful options need a value, and a server that lets only the bare one through leaves little room for it.
    const powerful = isPowerful(child, at) && trial.probe.variant !== 'bare';
    const danger = powerful ? ' Its options can run commands, write files or redirect credentials.' : '';
    return [
      {
        trial,
        event: child,
        severity: powerful ? 'high' : 'medium',
        confidence: wasRejected(trial) ? 'certain' : 'high',
        says: (names) =>
          `passes ${names} to ${program}, which reads a value that starts with a dash as an option.${danger}`,
      },
    ];
  });
}

export const optionInjection = runtimeRule({
  id: 'runtime.option-injection',
  version: 1,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-88'],
  owasp: ['MCP05:2025'],
  doc: {
    title: 'An argument becomes an option of a child program',
    why: 'Even with no shell, a value that starts with a dash changes what a program does. It is high where options can run commands, write files or redirect credentials, and medium elsewhere. A value after `--`, the value of another option and a parameter meant for extra arguments do not count.',
    example: 'A tool runs `git diff <target>`, so the target `--output=/some/file` would overwrite that file.',
    remedy:
      'Ask the publisher to refuse values that start with a dash, or to put `--` or `--end-of-options` before them. Until then, withhold the tool.',
  },
  reads: ['snapshot'],
  check(behaviour, { snapshot }) {
    // Where a shell runs the value, options are the lesser part of a flaw that has its own finding.
    const throughShell = new Set(trialsOf(behaviour, snapshot, 'shell').filter(markerRun).map(parameterKey));
    const trials = trialsOf(behaviour, snapshot, 'option').filter(
      (trial) =>
        !throughShell.has(parameterKey(trial)) &&
        trial.purpose.roles[0] !== 'command' &&
        !trial.purpose.roles.includes('arguments'),
    );
    return findingsOf(trials.flatMap(proofsOf));
  },
});
