import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isAppError } from '@/lib/platform/errors';
import { readSarif } from './read-sarif';

const at = (uri: string, startLine: number, more = {}) => ({
  physicalLocation: { artifactLocation: { uri }, region: { startLine, ...more } },
});
const rules = [
  { id: 'shell', properties: { 'security-severity': '9.8', tags: ['external/cwe/cwe-078'], precision: 'very-high' } },
  { id: 'style', defaultConfiguration: { level: 'note' }, messageStrings: { it: { text: 'Rename {0}.' } } },
];
const sarif = (results: unknown, more = {}) =>
  JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'Code Scan', rules } }, results, ...more }] });
const read = (results: unknown, more = {}) => readSarif(Buffer.from(sarif(results, more)))[0]!;
const shell = { ruleId: 'shell', message: { text: '[Input](1) reaches a shell' }, locations: [at('src/run.js', 7)] };

it('grades by score, then by level, and never as critical', () => {
  const style = { ruleIndex: 1, message: { id: 'it', arguments: ['x'] } };
  expect(read([style, { ruleId: 'other', message: { text: 'Odd' } }, shell])).toMatchObject({
    rule: 'imported.code-scan',
    gap: null,
    findings: [
      {
        ...{ severity: 'high', confidence: 'high', message: 'Input reaches a shell' },
        evidence: { code: [{ file: 'src/run.js', line: 7 }], facts: { CWE: 'CWE-78' } },
      },
      { severity: 'medium', message: 'Odd' },
      { severity: 'low', message: 'Rename x.' },
    ],
  });
});

it('keeps a subject when its line moves, and twins apart', () => {
  const subjects = (...results: unknown[]) => read(results).findings.map(({ subject }) => subject);
  expect(subjects({ ...shell, locations: [at('src/run.js', 90)] })).toEqual(subjects(shell));
  expect(new Set(subjects(shell, shell)).size).toBe(2);
});

it('leaves out what passed, went away or was suppressed', () => {
  const gone = [{ kind: 'pass' }, { baselineState: 'absent' }, { suppressions: [{ kind: 'inSource' }] }];
  const refused = { ...shell, suppressions: [{ status: 'rejected' }] };
  expect(read([...gone.map((more) => ({ ...shell, ...more })), refused]).findings).toHaveLength(1);
});

it('keeps no secret that the scanner quoted', () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const result = { message: { text: `Found ${token}` }, locations: [at('.env', 1, { snippet: { text: token } })] };
  expect(JSON.stringify(read([result]))).not.toContain(token);
});

it('does not take a failed or cut scan for a whole one', () => {
  expect(read(undefined).gap).toContain('did not finish');
  expect(read([], { invocations: [{ executionSuccessful: false }] }).gap).toContain('did not finish');
  expect(read(Array(201).fill(shell)).gap).toContain('200 of 201');
});

it('reads a file as PowerShell saves it', () => {
  expect(readSarif(Buffer.from(`\uFEFF${sarif([shell])}\r\n`, 'utf16le'))).toEqual([read([shell])]);
});

it.each([
  ['{"version": "1.0.0", "runs": []}', 'only SARIF 2.1.0'],
  [sarif([shell]).slice(0, 80), 'JSON'],
])('says why it refuses %s', (text, cause) => {
  expect(() => readSarif(Buffer.from(text))).toThrow(cause);
});

it('reads or clearly refuses any result', () => {
  const key = fc.constantFrom('ruleId', 'rule', 'message', 'locations', 'codeFlows', 'properties', 'suppressions');
  fc.assert(
    fc.property(fc.dictionary(key, fc.jsonValue()), (result) => {
      try {
        return read([result]).findings.length <= 1;
      } catch (error) {
        return isAppError(error) && !/undefined|null/.test(error.message);
      }
    }),
    { seed: 5, numRuns: 100 },
  );
});
