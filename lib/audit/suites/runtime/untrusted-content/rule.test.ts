import { expect, it } from 'vitest';
import { called, carrying, findingsIn, gradesIn, requested } from '@/test/fixtures/behaviours';
import { untrustedContent as rule } from './rule';

it('lists the tools that returned planted instructions, by source', () => {
  const steps = [
    called('fetch', [], { returned: carrying('page-instruction') }),
    called('read', [], { returned: carrying('document-instruction') }),
  ];
  expect(findingsIn(rule, steps)).toMatchObject([
    { severity: 'low', tool: 'fetch' },
    { severity: 'info', tool: 'read' },
  ]);
});

it('is silent on a tool that read a page and kept its text back', () => {
  expect(gradesIn(rule, [called('ping', [requested('https://docs.example.test/')])])).toEqual([]);
});
