import { expect, it } from 'vitest';
import { findingsOn, toolNamed } from '@/test/fixtures/snapshots';
import { malformedTool } from './rule';

it.each([
  [[{ name: 'a' }], 'medium', 'has no inputSchema'],
  [[{ name: 'a', inputSchema: 'any' }], 'medium', 'not an object'],
  [[{ name: 'a', inputSchema: { type: 'string' } }], 'low', 'type is not'],
  [[{ inputSchema: {} }, { name: 7, inputSchema: {} }], 'medium', 'has no name'],
  [[null, 'a', []], 'medium', 'is not a JSON object'],
  [[toolNamed('a', 'One.'), toolNamed('a', 'Two.')], 'medium', 'different definitions'],
  [[toolNamed('a'), toolNamed('a')], 'low', 'listed 2 times'],
])('reports %j once, and not its sound neighbour', (tools, severity, says) => {
  const findings = findingsOn(malformedTool, { tools: [...tools, toolNamed('sound')] });
  expect(findings).toMatchObject([{ severity, message: expect.stringContaining(says) }]);
});

it('accepts a tool with no description, no parameters or unknown fields', () => {
  expect(findingsOn(malformedTool, { tools: [{ name: 'a', inputSchema: {}, extra: 1 }] })).toEqual([]);
});

it('keeps very long names apart, in subjects of bounded length', () => {
  const findings = findingsOn(malformedTool, { tools: ['a', 'b'].map((end) => ({ name: 'x'.repeat(9000) + end })) });
  expect(new Set(findings.map(({ subject }) => subject)).size).toBe(2);
  expect(findings[0]!.subject.length).toBeLessThan(250);
});
