import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { snapshotWith, toolNamed } from '@/test/fixtures/snapshots';
import { buildSnapshot } from './build-snapshot';
import { sameSnapshot } from './same-snapshot';
import { toolsOf } from './tools';

const runs = { seed: 7, numRuns: 150 };
const json = fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' });
const entries = fc.array(fc.oneof(json, fc.record({ name: fc.constantFrom('a', 'b', 'c'), inputSchema: json })));
const names = fc.array(fc.string({ minLength: 1 }));
const artifact = { type: 'npm', name: 'notes', version: '1.0.0', hash: 'sha512-a', lockfile: '{}' } as const;

function withKeysReversed(value: any): any {
  if (Array.isArray(value)) return value.map(withKeysReversed);
  if (value === null || typeof value !== 'object') return value;
  const members = Object.entries(value).reverse();
  return Object.fromEntries(members.map(([key, member]) => [key, withKeysReversed(member)]));
}

describe('the digest', () => {
  it('ignores key order and the order of named sets', () => {
    fc.assert(
      fc.property(entries, entries, names, (tools, prompts, set) => {
        const build = (order: (list: any[]) => any[]) =>
          snapshotWith({
            tools: order(tools),
            prompts: order(prompts),
            resourceTemplates: order(prompts),
            settings: { scopes: order(set), envNames: order(set), headerNames: order(set), destinations: order(set) },
          });
        const [a, b] = [build((list) => list), build((list) => withKeysReversed(list).reverse())];
        expect([b.digest, b.tools]).toEqual([a.digest, a.tools]);
      }),
      runs,
    );
  });

  it('survives storage as JSON', () => {
    fc.assert(
      fc.property(entries, (tools) => {
        const snapshot = snapshotWith({ tools });
        expect(buildSnapshot(JSON.parse(JSON.stringify(snapshot))).digest).toBe(snapshot.digest);
      }),
      runs,
    );
  });

  it('changes with any added entry, a repeated one included', () => {
    fc.assert(
      fc.property(entries, json, (tools, extra) => {
        const longer = snapshotWith({ tools: [...tools, tools[0] ?? extra] });
        expect(sameSnapshot(snapshotWith({ tools }), longer)).toBe(false);
      }),
      runs,
    );
  });

  it('changes with any character of any field, known or not', () => {
    const text = fc.string({ unit: fc.constantFrom('a', '\u200B', '\uD800', '\uD801', '\0', ' ') });
    fc.assert(
      fc.property(fc.constantFrom('description', '_meta', '__proto__'), text, text, (key, a, b) => {
        const [first, second] = [a, b].map((value) => snapshotWith({ tools: [{ name: 'x', [key]: value }] }).digest);
        expect(first === second).toBe(a === b);
      }),
      runs,
    );
  });

  it("counts the order of arguments, but not of a schema's sets", () => {
    const launch = (args: string[]) => snapshotWith({ settings: { source: { type: 'npm', name: 'notes', args } } });
    const schema = (required: string[]) => snapshotWith({ tools: [toolNamed('x', '', { inputSchema: { required } })] });
    expect(launch(['a', 'b']).digest).not.toBe(launch(['b', 'a']).digest);
    expect(schema(['a', 'b']).digest).toBe(schema(['b', 'a']).digest);
  });

  it('leaves out server info, the listing and resource instances', () => {
    const noisy = snapshotWith({ serverInfo: { version: '2' }, resources: [{ uri: 'note://1' }], complete: false });
    expect(noisy.digest).toBe(snapshotWith().digest);
  });

  it('has every part always, with the lockfile in the artifact', () => {
    const [none, a, b] = [null, artifact, { ...artifact, lockfile: '[]' }].map((one) =>
      snapshotWith({ artifact: one }),
    );
    expect(Object.keys(none!.parts)).toEqual(Object.keys(a!.parts));
    expect(new Set([none, a, b].map((snapshot) => snapshot!.parts.artifact)).size).toBe(3);
  });

  it('never changes for the same content, because stored approvals depend on it', () => {
    expect(snapshotWith({ tools: [toolNamed('search')], artifact }).digest).toMatchInlineSnapshot(
      `"sha256:17e3640fab2931681547848f8aaa2bbf99ba72d9f0333f0ce4f2550d814b6711"`,
    );
  });
});

it('compares snapshots on the parts that both have', () => {
  expect(sameSnapshot({ parts: { a: '1' } }, { parts: { a: '1', later: '2' } })).toBe(true);
  expect(sameSnapshot({ parts: { a: '1' } }, { parts: { a: '2', later: '2' } })).toBe(false);
});

describe('toolsOf', () => {
  it('gives every entry a name, whatever it is', () => {
    fc.assert(
      fc.property(entries, (tools) => {
        expect(toolsOf({ tools }).filter(({ name }) => name.length > 0)).toHaveLength(tools.length);
      }),
      runs,
    );
  });

  it.each([
    [undefined, false, true],
    [{ readOnlyHint: true }, true, false],
    [{ readOnlyHint: 'true' }, false, true],
    [{ destructiveHint: false }, false, false],
    [{ readOnlyHint: true, destructiveHint: true }, false, true],
  ])('reads the annotations %j', (annotations, readOnly, destructive) => {
    expect(toolsOf({ tools: [{ name: 'x', annotations }] })).toMatchObject([{ readOnly, destructive }]);
  });
});
