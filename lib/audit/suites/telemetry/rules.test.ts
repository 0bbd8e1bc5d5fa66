import { expect, it } from 'vitest';
import type { Capability } from '@/lib/audit/model/capability';
import type { Rule, RuleInput } from '@/lib/audit/model/rule';
import type { Telemetry } from '@/lib/audit/model/telemetry';
import { snapshotWith } from '@/test/fixtures/snapshots';
import { RULES } from '../registry';
import { deniedCall } from './denied-call/rule';
import { missingDelivery } from './missing-delivery/rule';
import { newDestination } from './new-destination/rule';
import { scopeChange } from './scope-change/rule';
import { unusualVolume } from './unusual-volume/rule';
import { validationFailures } from './validation-failures/rule';

const able = (tool: string, ...all: Capability[]) => ({
  tool,
  capabilities: all.map((capability) => ({ capability, reason: '' })),
});
const QUIET: Telemetry = {
  tools: [able('search'), able('fetch', 'sends-outward'), able('purge', 'irreversible')],
  ...{ denials: [], destinations: [], refusedHosts: [], knownHosts: [], scopeChanges: [], invalid: [], sources: [] },
  volume: { calls: [], records: [] },
};

function judged(rule: Rule, seen: Partial<Telemetry>, declared: object = {}) {
  const input = { telemetry: { ...QUIET, ...seen }, settings: { ...snapshotWith().settings, ...declared } };
  const answer = rule.check(input as RuleInput);
  return Array.isArray(answer) ? answer.map(({ severity, subject }) => `${severity} ${subject}`) : 'not applicable';
}

it('is no part of an audit', () => {
  expect(RULES.filter(({ suite }) => suite === 'telemetry')).toEqual([]);
});

it.each([
  ['purge', 'tool-list', true],
  ['purge', null, true],
  ['search', 'tenant', true],
  ['fetch', 'destination-list', true],
  ['search', 'tool-list', false],
  ['purge', 'rate', false],
  ['purge', 'authentication', false],
  [null, 'destination-list', false],
])('a denial of %s by %s is high-risk: %s', (tool, control, risky) => {
  expect(judged(deniedCall, { denials: [{ tool, control, count: 1 }] })).toHaveLength(Number(risky));
});

it('reports undeclared hosts, and not declared ones or those that were only text', () => {
  const destinations = [
    { tool: 'fetch', host: 'API.example.test.' },
    { tool: 'fetch', host: 'files.example.test' },
    { tool: 'search', host: 'quoted.example.test' },
    { tool: 'fetch', host: 'metadata.google.internal' },
  ];
  expect(judged(newDestination, { destinations }, { destinations: ['api.example.test', '*.internal'] })).toEqual([
    'high host:files.example.test',
    'critical host:metadata.google.internal',
  ]);
  expect(judged(newDestination, { destinations: destinations.slice(0, 3) })).toEqual(['low undeclared']);
});

it('grades a refused connection by whether a caller could have aimed it', () => {
  const refusedHosts = ['beacon.example.test'];
  expect(judged(newDestination, { refusedHosts })).toEqual(['medium refused:beacon.example.test']);
  expect(judged(newDestination, { refusedHosts, tools: [able('search')] })).toEqual([
    'high refused:beacon.example.test',
  ]);
});

it('reports a scope that is not declared, and only notes another change', () => {
  const declared = { scopes: ['read', 'write'] };
  expect(judged(scopeChange, { scopeChanges: [['read', 'admin', 'openid']] }, declared)).toEqual(['high scope:admin']);
  expect(judged(scopeChange, { scopeChanges: [['read']] }, declared)).toEqual(['info within']);
  expect(judged(scopeChange, {}, declared)).toEqual([]);
});

it('takes several scopes on one line for declared, as the auth suite does', () => {
  expect(judged(scopeChange, { scopeChanges: [['read', 'write']] }, { scopes: ['read write'] })).toEqual([
    'info within',
  ]);
});

it.each([
  [10, 0, ['medium tool:search']],
  [9, 0, []],
  [10, 1000, []],
])('judges %i invalid calls beside %i valid ones', (count, forwarded, expected) => {
  expect(judged(validationFailures, { invalid: [{ tool: 'search', hoursAgo: 0, count, forwarded }] })).toEqual(
    expected,
  );
});

it('compares an hour with the busiest of at least a week', () => {
  const history = Array.from({ length: 14 }, (_, index) => ({ hoursAgo: 24 + index * 12, count: 60 }));
  const after = (hours: typeof history, count: number) =>
    judged(unusualVolume, { volume: { calls: [...hours, { hoursAgo: 0, count }], records: [] } });
  expect(after(history, 301)).toEqual(['medium calls']);
  expect(after(history, 300)).toEqual([]);
  expect(after(history.slice(0, 5), 9000)).toBe('not applicable');
});

it('expects deliveries only from a gateway that sends them', () => {
  expect(judged(missingDelivery, {})).toBe('not applicable');
  expect(judged(missingDelivery, { sources: [{ name: 'edge', silent: false }] })).toEqual([]);
  expect(judged(missingDelivery, { sources: [{ name: 'edge', silent: true }] })).toEqual(['medium source:edge']);
});
