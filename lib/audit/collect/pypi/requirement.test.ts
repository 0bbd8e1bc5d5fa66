import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isPythonLockfile, parsePythonLockfile, pythonLockfileText, type PythonLockfile } from './lockfile';
import { isIndexRequirement } from './requirement';

it.each(['notes', 'Notes.Core[cli, ws] >= 1.0, <2', 'notes (~=1.2)', 'notes==1!2.0+cpu ; python_version < "3.12"'])(
  'takes %s from the index',
  (requirement) => expect(isIndexRequirement(requirement)).toBe(true),
);

it.each(['', '.', '-e notes', 'notes.tar.gz', 'notes-1-py3-none-any.whl[cli]', 'notes @ file:notes', 'a\n--no-index'])(
  'refuses %j',
  (requirement) => expect(isIndexRequirement(requirement)).toBe(false),
);

it('takes nothing with a path or an address in it', () => {
  const words = fc.array(fc.constantFrom('notes', '[', ']', '==', '1', ';', ' ', '"')).map((parts) => parts.join(''));
  const mark = fc.constantFrom('/', '\\', '@', ':');
  fc.assert(
    fc.property(words, mark, words, (...parts) => !isIndexRequirement(parts.join(''))),
    { seed: 1 },
  );
});

it("reads its own lockfile, and not npm's or one that names a path", () => {
  const notes = {
    name: 'notes',
    version: '1',
    filename: 'notes-1.zip',
    sha256: 'a'.repeat(64),
    requires: [],
    scripts: [],
  };
  const lockfile: PythonLockfile = {
    ecosystem: 'pypi',
    lockfileVersion: 1,
    python: '3.12',
    requirements: ['notes==1'],
    constraints: [],
    distributions: [notes],
  };
  const text = pythonLockfileText(lockfile);
  expect(parsePythonLockfile(text)).toEqual(lockfile);
  expect([text, '{"packages":{}}', '{'].map(isPythonLockfile)).toEqual([true, false, false]);
  expect(() => parsePythonLockfile(text.replace('notes-1.zip', '../notes-1.zip'))).toThrow('cannot be read');
});
