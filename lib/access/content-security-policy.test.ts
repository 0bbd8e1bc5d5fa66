import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contentSecurityPolicy } from './content-security-policy';

test('only style attributes are let in without a nonce or a hash', () => {
  const lax = contentSecurityPolicy('abc')
    .split('; ')
    .filter((directive) => /unsafe|\*|https?:/.test(directive));
  expect(lax).toEqual(["style-src-attr 'unsafe-inline'"]);
});

test('the policy names the style sheet of the installed sonner', () => {
  const [, literal] = /^__insertCSS\((".*")\);?$/m.exec(readFileSync('node_modules/sonner/dist/index.mjs', 'utf8'))!;
  const hash = createHash('sha256').update(JSON.parse(literal!)).digest('base64');
  expect(contentSecurityPolicy('abc')).toContain(`'sha256-${hash}'`);
});
