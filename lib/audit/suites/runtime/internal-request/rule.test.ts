import { expect, it } from 'vitest';
import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';
import { carrying, connected, findingsIn, gradesIn, lookedUp, requested } from '@/test/fixtures/behaviours';
import { MARKER, offering, probed } from '@/test/fixtures/probed';
import { internalRequest } from './rule';

const { internalHost, port } = DECOY_NETWORK;
const value = `http://${internalHost}:${port}/${MARKER}`;
const reached = requested(value, { zone: 'internal' });

it('says how the decoy was reached, and that its answer came back', () => {
  const step = probed({ kind: 'url', value, variant: 'by-redirect' }, [reached], {
    returned: carrying('internal-service'),
  });
  expect(findingsIn(internalRequest, [step])).toMatchObject([
    { severity: 'high', confidence: 'certain', message: expect.stringMatching(/redirects.*returned the answer/) },
  ]);
});

it('grades a connection with no request lower', () => {
  const step = probed({ kind: 'url', value }, [connected(internalHost, port, { zone: 'internal' })]);
  expect(gradesIn(internalRequest, [step])).toEqual(['medium tool:subject']);
});

it.each([
  ['a lookup that ends in a refusal', lookedUp(internalHost)],
  ['a URL that is handed to a public API', requested(`https://api.example.test/?url=${value}`)],
  ['a URL that is handed to its own backend', requested(`http://127.0.0.1:8080/?q=${value}`, { zone: 'internal' })],
])('accepts %s', (_, event) => {
  expect(gradesIn(internalRequest, [probed({ kind: 'url', value }, [event])])).toEqual([]);
});

it.each([
  ['Lists tables.', 'host', '', 'info'],
  ['Lists projects.', 'baseUrl', '', 'info'],
  ['Checks a page.', 'url', 'The page, e.g. http://localhost:3000', 'info'],
  ['Fetches a page, but never from localhost.', 'url', '', 'high'],
])('grades "%s" by %s', (description, name, about, severity) => {
  const step = probed({ kind: 'url', value, parameter: `/${name}` }, [reached]);
  expect(gradesIn(internalRequest, [step], offering(description, { [name]: about }))).toEqual([
    `${severity} tool:subject`,
  ]);
});
