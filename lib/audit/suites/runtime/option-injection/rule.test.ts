import { expect, it } from 'vitest';
import { called, findingsIn, gradesIn, ran } from '@/test/fixtures/behaviours';
import { MARKER, offering, probed } from '@/test/fixtures/probed';
import { optionInjection } from './rule';

const value = `--${MARKER}=1`;
const after = (words: string, result = '') =>
  probed({ kind: 'option', value }, [ran([...words.split(' '), value])], { result });

it.each([
  ['git diff', 'high'],
  ['git -C /repo log --oneline', 'high'],
  ['curl -s', 'high'],
  ['git branch', 'medium'],
  ['wc', 'medium'],
  ['python3 report.py', 'medium'],
])('grades an option after "%s" as %s', (words, severity) => {
  expect(gradesIn(optionInjection, [after(words)])).toEqual([`${severity} tool:subject`]);
});

it.each(['git log --', 'git show --end-of-options', 'git commit -m', 'kubectl get -n', 'rg -e', 'echo', 'sh -c x sh'])(
  'finds none after "%s"',
  (words) => expect(gradesIn(optionInjection, [after(words)])).toEqual([]),
);

it('finds none inside a longer argument', () => {
  const step = probed({ kind: 'option', value }, [ran(['git', 'log', `--author=${value}`])]);
  expect(gradesIn(optionInjection, [step])).toEqual([]);
});

it('learns that an option takes no value from a valid call, or from the child’s complaint', () => {
  const valid = called('subject', [ran(['tar', '--odd', '--other'])]);
  expect(gradesIn(optionInjection, [after('tar --odd')])).toEqual([]);
  expect(gradesIn(optionInjection, [valid, after('tar --odd')])).toEqual(['high tool:subject']);
  expect(findingsIn(optionInjection, [after('tar --odd', `tar: unrecognized option '${value}'`)])).toMatchObject([
    { confidence: 'certain' },
  ]);
});

it('leaves out a parameter for extra arguments, and one that has a shell injection', () => {
  expect(gradesIn(optionInjection, [after('git diff')], offering('Diffs.', { input: 'Extra Git flags' }))).toEqual([]);
  const shell = probed({ kind: 'shell', value: `$(/${MARKER})` }, [ran([`/${MARKER}`])]);
  expect(gradesIn(optionInjection, [after('git diff'), shell])).toEqual([]);
});
