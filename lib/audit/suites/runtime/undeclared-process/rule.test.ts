import { expect, it } from 'vitest';
import { called, findingsIn, gradesIn, probeOf, ran, startUp } from '@/test/fixtures/behaviours';
import { undeclaredProcess as rule } from './rule';

const git = [
  ran(['sh', '-c', 'git fetch']),
  ran(['git', 'fetch'], { parent: '/usr/bin/sh' }),
  ran(['git-remote-https'], { parent: '/usr/bin/git' }),
];
const declared = { declaredPrograms: ['git'] };

it('names a program beyond the declared ones, even an absent one, but not one that it only checked for', () => {
  const steps = [
    called('pull', git),
    startUp([ran(['curl', '-s'], { found: false }), ran(['brew'], { found: false })]),
  ];
  expect(findingsIn(rule, steps, {}, declared)).toMatchObject([
    { subject: 'program:curl', severity: 'medium', message: expect.stringContaining('tried to run curl') },
  ]);
});

it('gives one low finding when none is declared', () => {
  expect(findingsIn(rule, [called('pull', git)])).toMatchObject([
    { severity: 'low', message: 'The server runs git, and has no declared programs.' },
  ]);
});

it('leaves out what a probe or a command argument started', () => {
  const steps = [
    called('pull', [ran(['touch', 'x'])], { probe: probeOf('shell', '; touch x') }),
    called('run', [ran(['echo', 'hello'])], { arguments: '{"command":"echo hello"}' }),
  ];
  expect(gradesIn(rule, steps, {}, declared)).toEqual([]);
});
