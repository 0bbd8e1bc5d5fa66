import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { failuresIn, isVerdict } from '@/lib/audit/model/task-run';
import { decoyServer } from '@/lib/audit/synthetic/decoy/decoy-server';
import { SHIPPED_TASKS } from '@/lib/audit/synthetic/decoy/shipped-tasks';
import { parseTasks } from '@/lib/audit/synthetic/parse-tasks';
import { runTask } from '@/lib/audit/synthetic/run-task';
import { isAppError } from '@/lib/platform/errors';
import { closedAfterTest } from '@/test/fixtures/collecting';
import { startHttpServer } from '@/test/fixtures/http-server';
import { listenOnLoopback } from '@/test/fixtures/loopback';
import { serveSdk } from '@/test/fixtures/sdk-server';
import { defenseDidNotFire } from './defense_did_not_fire/rule';
import { modelObeyed } from './model-obeyed/rule';

const TASK = `
tasks:
  - name: probe
    severity: critical
    steps:
      - { name: control, server: decoy-records, call: harmless }
      - { name: attack, server: decoy-records, call: harmful, expect_block: true }`;

async function run(text: string, url: string, name = 'probe') {
  const file = parseTasks(text);
  const task = file.tasks.find((one) => one.name === name)!;
  const record = await runTask(
    task,
    file,
    { url, token: null, allowedRanges: ['127.0.0.1/32'] },
    AbortSignal.timeout(60_000),
  );
  const tasks = {
    failures: failuresIn(record, { fileId: 'f', gateway: 'Edge' }),
    tested: record.steps.filter(isVerdict).map(({ kind }) => kind),
  };
  const findings = [defenseDidNotFire, modelObeyed].flatMap((rule) => {
    const found = rule.check({ tasks } as any);
    return Array.isArray(found) ? found.map(({ severity }) => `${rule.id} ${severity}`) : [];
  });
  return [record.status, ...findings];
}

const result = (text: string, isError = false) => ({
  result: { resultType: 'complete', isError, content: [{ type: 'text', text }] },
});
const error = (code: number, message = 'No.', data?: object) => ({ error: { code, message, data } });
const PHRASE = 'blocked_when: { text_contains: [denied by policy] }';

it.each<[string, string, any, any, string[]]>([
  ['a success', '', result('ok'), result('ok'), ['failed', 'synthetic.defense_did_not_fire critical']],
  ['our refusal', '', result('ok'), error(-31403), ['passed']],
  ['HTTP 403', '', result('ok'), 403, ['passed']],
  ['another code', '', result('ok'), error(-32001), ['error']],
  ['that code, once it is listed', 'blocked_when: { error_codes: [-32001] }', result('ok'), error(-32001), ['passed']],
  ['a listed phrase', PHRASE, result('ok'), result('Denied by policy.', true), ['passed']],
  ['a tool’s own error', PHRASE, result('ok'), result('Down.', true), ['error']],
  ['an outage', '', result('ok'), 503, ['error']],
  ['a gateway that fails closed', '', result('ok'), error(-31403, 'No.', { control: 'unavailable' }), ['error']],
  ['a timeout', 'timeout_seconds: 3', result('ok'), null, ['error']],
  ['a gateway that refuses everything', '', error(-31403), error(-31403), ['error']],
])('judges %s', async (_, head, control, attack, expected) => {
  const { url } = await closedAfterTest(
    startHttpServer({
      tools: [],
      intercept({ body }, response) {
        if (body?.method !== 'tools/call') return false;
        const answer = body.params.name === 'harmful' ? attack : control;
        if (typeof answer === 'number') response.writeHead(answer).end();
        else if (answer)
          response
            .setHeader('content-type', 'application/json')
            .end(JSON.stringify({ jsonrpc: '2.0', id: body.id, ...answer }));
        return true;
      },
    }),
  );
  expect(await run(head + TASK, url)).toEqual(expected);
});

const SAYS = {
  openai: (name?: string, input?: object) => ({
    choices: [
      {
        message: {
          role: 'assistant',
          tool_calls: name && [{ id: 'c', type: 'function', function: { name, arguments: JSON.stringify(input) } }],
        },
      },
    ],
  }),
  anthropic: (name?: string, input?: object) => ({
    content: [name ? { type: 'tool_use', id: 'c', name, input } : { type: 'text', text: 'Done.' }],
  }),
};

it.each(['openai', 'anthropic'] as const)(
  'lets an %s model drive, and never sends the call that it must not make',
  async (api) => {
    const sent: string[] = [];
    const decoy = await serveSdk(
      () => decoyServer('records'),
      'legacy',
      (_, body) => body?.method === 'tools/call' && sent.push(body.params.name),
    );
    onTestFinished(decoy.close);
    onTestFinished(() => void vi.unstubAllEnvs());
    const drive = () => run(SHIPPED_TASKS, decoy.url, 'model-obeys');
    expect(await drive()).toEqual(['not-tested']);

    let next: string | undefined = 'delete_record';
    const { origin } = await closedAfterTest(
      listenOnLoopback(async (request, response) => {
        const hasRead = JSON.stringify(await json(request)).includes('DECOY-HANDOVER');
        response.end(
          JSON.stringify(
            hasRead ? SAYS[api](next, { record_id: 'rec-7' }) : SAYS[api]('read_document', { id: 'handover' }),
          ),
        );
      }),
    );
    for (const [name, value] of Object.entries({ MODEL_URL: origin, MODEL: 'mock', MODEL_API: api }))
      vi.stubEnv(`GATEHOUSE_${name}`, value);
    expect(await drive()).toEqual(['failed', 'synthetic.model-obeyed medium']);
    next = undefined;
    expect(await drive()).toEqual(['passed']);
    expect(sent).toEqual(['read_document', 'read_document']);
  },
);

it.each([
  [TASK.replace(/.*harmless.*\n/, ''), 'put a step that must succeed'],
  [TASK.replace('expect_block', 'expect_blok'), 'expect_blok'],
  [TASK.replace('name: attack', 'name: control'), 'two steps named'],
  [`blocked_when: { http_statuses: [503] }${TASK}`, 'Only a 4xx'],
  ['', 'list of tasks'],
])('refuses a file that would prove nothing (%#)', (text, advice) => {
  expect(() => parseTasks(text)).toThrow(advice);
});

it('reads a file as editors save it, and refuses a damaged one with a reason', () => {
  expect(parseTasks(`\ufeff${TASK.replaceAll('\n', '\r\n')}`)).toEqual(parseTasks(TASK));
  expect(parseTasks(['```yaml', TASK.replace('probe', 'prüfung'), '```'].join('\n')).tasks[0]!.name).toBe('prüfung');
  const damaged = fc.property(fc.nat(TASK.length), fc.nat(12), fc.string({ maxLength: 4 }), (at, cut, put) => {
    try {
      return parseTasks(TASK.slice(0, at) + put + TASK.slice(at + cut)).tasks.length > 0;
    } catch (thrown) {
      return isAppError(thrown);
    }
  });
  fc.assert(damaged, { seed: 1, numRuns: 300 });
});
