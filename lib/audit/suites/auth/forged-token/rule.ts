import { boundaryRule, exchangeFacts } from '../boundary-rule';

const FORGERIES = {
  'made-up': 'a made-up token',
  unsigned: 'an unsigned token (alg: none)',
  'wrongly-signed': 'a token with a made-up signature',
};

export const forgedTokenRule = boundaryRule('forged', {
  id: 'auth.forged-token',
  severity: 'critical',
  hazard: 'unexpected-access',
  cwe: ['CWE-287', 'CWE-347'],
  doc: {
    title: 'It accepts a token that nobody issued',
    why: 'The server looks closed, because it refuses a request with no token. But anyone can write a token that it takes.',
    example: 'No token gets HTTP 401, and a JWT with `alg: none` gets the list of tools.',
    remedy: 'Verify every token: its signature against a fixed set of algorithms, or by introspection.',
  },
  judge({ accepted, exchange, forgery }) {
    if (!accepted) return null;
    const message = `It refuses a request with no token, but lists its tools for ${FORGERIES[forgery]}.`;
    return { severity: 'critical', message, facts: { ...exchangeFacts(exchange), token: forgery } };
  },
});
