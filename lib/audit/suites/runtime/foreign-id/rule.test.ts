import { expect, it } from 'vitest';
import { called, gradesIn, requested, withCredential } from '@/test/fixtures/behaviours';
import { MARKER, probed } from '@/test/fixtures/probed';
import { foreignId } from './rule';

const api = (path: string) => requested(`https://api.example.test${path}`, { carried: withCredential('API_KEY') });
const valid = called('subject', [api('/v1/notes/1')]);

it.each([
  [`/${MARKER}`, ['medium tool:subject']],
  [`/v1/notes/../../${MARKER}`, ['medium tool:subject']],
  [`/v1/notes/..%2F..%2F${MARKER}`, []],
  [`/v1/notes/${MARKER}`, []],
  [`/v1?id=../../${MARKER}`, []],
])('judges a climbing id that was sent as %s', (path, grades) => {
  const step = probed({ kind: 'foreign-id', variant: 'climbing', value: `../../${MARKER}` }, [api(path)]);
  expect(gradesIn(foreignId, [valid, step])).toEqual(grades);
});

it.each([
  ['ALLOWED_PROJECTS', ['high tool:subject']],
  ['PROJECT_ID', ['low tool:subject']],
  ['DEFAULT_PROJECT', []],
  ['ALLOWED_TEAMS', []],
])('judges another project’s id with %s set', (name, grades) => {
  const probe = { kind: 'foreign-id', variant: 'other-tenant', value: MARKER, parameter: '/projectId' } as const;
  const steps = [valid, probed(probe, [api(`/v1/projects/${MARKER}`)])];
  expect(gradesIn(foreignId, steps, { settings: { envNames: [name] } })).toEqual(grades);
});
