import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '@/test/fixtures/collecting';
import { toolNamed } from '@/test/fixtures/snapshots';
import { startUpstream } from '@/test/gateway/upstream';
import { runAudit } from './run-audit';

const tasksEnding = (attack: string) => `
blocked_when: { error_codes: [-32050] }
servers: { wiki: { test_tenant: trial } }
tasks:
  - name: policy
    steps:
      - { name: control, server: wiki, call: echo }
      - { name: attack, server: wiki, expect_block: true, ${attack} }`;

it.each([
  ['call: fail, arguments: { code: -32050 }', 0, []],
  ['call: echo', 1, ['synthetic.defense_did_not_fire']],
  ['call: fail, arguments: { code: -32603 }', 2, []],
])('a task that ends in { %s } exits with %i', async (attack, status, rules) => {
  vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
  vi.stubEnv('GATEHOUSE_GATEWAY_TOKEN', 'fixture-gateway-token');
  const gateway = await startUpstream('modern');
  onTestFinished(gateway.close);
  const folder = folderWith({
    'wiki.json': JSON.stringify({ tools: [toolNamed('echo', 'Repeats.')] }),
    'tasks.yaml': tasksEnding(attack),
  });
  const flags = {
    suite: ['synthetic'],
    tasks: `${folder}/tasks.yaml`,
    gateway: gateway.url,
    output: `${folder}/report.json`,
  };
  expect(await runAudit([`${folder}/wiki.json`], [], { ...flags, format: 'json', failOn: 'high', timeout: '60' })).toBe(
    status,
  );
  const report = readFileSync(flags.output, 'utf8');
  expect(JSON.parse(report).servers[0].findings.map(({ rule }: any) => rule)).toEqual(rules);
  expect(gateway.calls[0]!.headers.authorization).toBe('Bearer fixture-gateway-token');
  expect(report).not.toContain('fixture-gateway-token');
});
