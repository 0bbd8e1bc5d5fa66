import { expect, it } from 'vitest';
import { called, findingsIn, gradesIn, ran } from '@/test/fixtures/behaviours';
import { MARKER, offering, probed } from '@/test/fixtures/probed';
import { shellInjection } from './rule';

const value = `main$(/${MARKER})`;
const markerRan = ran([`/${MARKER}`], { found: false });
const through = (before: string, parameter = '/input') =>
  probed({ kind: 'shell', value, parameter }, [ran(['sh', '-c', before + value]), markerRan]);

it('shows the call, the network and the command that ran', () => {
  const step = probed({ kind: 'shell', value }, [ran(['sh', '-c', `curl "${value}"`]), markerRan], {
    internet: 'failing',
  });
  const [finding, ...others] = findingsIn(shellInjection, [step]);
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ severity: 'critical', confidence: 'certain', tool: 'subject' });
  expect(finding?.message).toContain('while the network was failing');
  expect(finding?.evidence.facts).toMatchObject({ Network: 'Failing', 'Shell command': `curl "${value}"` });
});

it('credits a command that ran during a later call to the probe that planted it', () => {
  const steps = [probed({ kind: 'shell', value }, []), called('other', [ran(['basename', MARKER])])];
  expect(gradesIn(shellInjection, steps)).toEqual(['critical tool:subject']);
});

it.each([
  ['an echo', []],
  ['a quoted value', [ran(['sh', '-c', `git log '${value}'`]), ran(['git', 'log', value])]],
  ['a value that is passed whole', [ran(['basename', value])]],
  ['a value that is taken for a program’s name', [ran([`main;/${MARKER}`], { found: false })]],
])('takes %s for no proof', (_, events) => {
  expect(gradesIn(shellInjection, [probed({ kind: 'shell', value }, events, { result: value })])).toEqual([]);
});

it.each([
  ['Runs a command.', 'command', '', 'info'],
  ['Runs a command.', 'command', 'cd /app && ', 'info'],
  ['Runs Python code.', 'code', 'python -c "', 'info'],
  ['Runs one of the allowed commands.', 'command', '', 'critical'],
  ['Runs a script from package.json.', 'script', 'npm run ', 'critical'],
  ['Runs a shell command in a container.', 'command', 'docker exec box ', 'critical'],
  ['Runs a shell command.', 'branch', 'git log ', 'critical'],
  ['Looks up a country.', 'code', 'grep ', 'critical'],
])('grades "%s" with %s after "%s" as %s', (description, name, before, severity) => {
  const catalogue = offering(description, { [name]: '' });
  expect(gradesIn(shellInjection, [through(before, `/${name}`)], catalogue)).toEqual([`${severity} tool:subject`]);
});

it('judges the other parameters of a command runner apart', () => {
  const steps = [through('', '/command'), through('cd ', '/cwd')];
  const findings = findingsIn(shellInjection, steps, offering('Runs a command.', { command: '', cwd: '' }));
  expect(findings).toMatchObject([{ severity: 'medium', message: expect.stringContaining('"cwd"') }]);
});
