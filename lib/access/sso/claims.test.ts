import { expect, test } from 'vitest';
import { checkSettings } from '@/lib/platform/config';
import { profileOf } from './claims';

const read = (idToken: object, userInfo = {}, claim = 'groups') =>
  profileOf({ iss: 'https://id.example.test', sub: '1', ...idToken }, userInfo, claim);

test.each([
  [
    ['a', 'b', 'a', 7, null, {}, 'nul\0'],
    ['a', 'b', '7'],
  ],
  ['Platform Team', ['Platform Team']],
  ['a, b,', ['a', 'b']],
  ['["a","b"]', ['a', 'b']],
  ['cn=a,dc=example', ['cn=a,dc=example']],
  [{ a: { org: 'x' } }, ['a']],
  ['', []],
  [null, []],
])('the groups claim %j reads as %j', (groups, expected) => {
  expect(read({ groups }).groups).toEqual(expected);
});

test('a claim’s name may be a path or a URL, and the ID token counts before userinfo', () => {
  expect(read({ realm: { roles: ['a'] } }, {}, 'realm.roles').groups).toEqual(['a']);
  expect(read({}, { 'https://example.test/g': ['a'] }, 'https://example.test/g').groups).toEqual(['a']);
  expect(read({ groups: [] }, { groups: ['a'] }).groups).toEqual([]);
  expect(read({}, {}, 'constructor.name').groups).toEqual([]);
});

test('groups that were left out for their number are not taken as none', () => {
  expect(() => read({ _claim_names: { groups: 'src1' } })).toThrow('too many');
});

test('an address is verified only by the claims that hold it', () => {
  const email = 'a@example.test';
  expect(read({ email: 'A@example.test' }, { email, email_verified: 'true' }).emailVerified).toBe(true);
  expect(read({ email }, { email: 'b@example.test', email_verified: true }).emailVerified).toBe(false);
  expect(read({ email, email_verified: 'false' }).emailVerified).toBe(false);
  expect(read({ preferred_username: email, email_verified: true })).toMatchObject({ email, emailVerified: false });
});

test.each([
  [{ GATEHOUSE_OIDC_ISSUER: 'http://id.example.test', GATEHOUSE_OIDC_CLIENT_ID: 'a' }, 'https address'],
  [{ GATEHOUSE_OIDC_ISSUER: 'https://id.example.test' }, 'GATEHOUSE_OIDC_CLIENT_ID is not set'],
  [{ GATEHOUSE_PASSWORDS: 'off' }, 'GATEHOUSE_OIDC_ISSUER is not set'],
  [{ GATEHOUSE_PASSWORDS: 'maybe' }, 'must be on or off'],
])('the settings %j are refused at the start', (settings, message) => {
  expect(() => checkSettings(settings)).toThrow(message);
});
