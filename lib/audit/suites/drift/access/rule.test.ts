import { expect, it } from 'vitest';
import { findingsOn } from '@/test/fixtures/snapshots';
import { accessDrift } from './rule';

it.each([
  ['scopes', ['a', 'b'], ['b', 'a'], undefined],
  ['scopes', ['a', 'b'], ['a'], 'low'],
  ['scopes', ['files:write'], ['files:read'], 'low'],
  ['scopes', ['Mail.ReadWrite'], ['Mail.Read'], 'low'],
  ['scopes', ['drive'], ['drive.readonly'], 'low'],
  ['scopes', ['files:*'], ['files:list'], 'low'],
  ['scopes', ['files:read'], ['files:write'], 'high'],
  ['scopes', ['User.Read'], ['User.Read.All'], 'high'],
  ['scopes', [], ['files:read'], 'high'],
  ['destinations', ['*.example.test'], ['api.example.test'], 'low'],
  ['destinations', ['*.example.test'], ['other-example.test'], 'high'],
  ['destinations', ['api.example.test'], ['*.example.test'], 'high'],
  ['envNames', ['A'], ['A', 'B'], 'medium'],
  ['envNames', ['A'], [], 'medium'],
  ['headerNames', ['X-Key'], ['x-key'], undefined],
  ['headerNames', [], ['X-Key'], 'medium'],
  ['identityProvider', 'Company SSO', 'Vendor accounts', 'medium'],
  ['auditLogging', '', 'Sent to the SIEM', 'low'],
])('grades %s from %j to %j as %s', (key, before, after, severity) => {
  const findings = findingsOn(accessDrift, { settings: { [key]: after } }, { settings: { [key]: before } });
  expect(findings).toMatchObject(severity ? [{ subject: 'access', severity }] : []);
});
