import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { forgetRoute } from '@/lib/gateway/policy/routes';
import type { Fleet } from '@/test/portal/fleet';

/** The official client, in one era, answering every question with a fixed word. */
export async function connect(
  url: string,
  token: string | null,
  era: 'legacy' | 'modern' = 'modern',
  headers: object = {},
) {
  const client = new Client(
    { name: 'test', version: '1.0.0' },
    {
      capabilities: { elicitation: {}, sampling: {} },
      versionNegotiation: { mode: era === 'legacy' ? era : { pin: '2026-07-28' } },
    },
  );
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'person' } }));
  client.setRequestHandler('sampling/createMessage', () => ({
    role: 'assistant',
    model: 'm',
    content: { type: 'text', text: 'model' },
  }));
  const requestInit = { headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));

  /** The result's text, or else the control that refused the call, in brackets. */
  const say = (name: string, given: Record<string, unknown> = {}, options = {}): Promise<string> =>
    client.callTool({ name, arguments: given }, options).then(
      (result: any) => result.content[0].text,
      (error) => `[${error.data?.control ?? error.code}]`,
    );
  const toolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  return Object.assign(client, { say, toolNames });
}

/** Adds a server and adopts it, with all its tools. Its owner is its audience. */
export async function adopt(fleet: Fleet, input: string, fields: object = {}, stage = 'pilot') {
  const id = await fleet.add(input, fields);
  const { refused } = await fleet.reviewer.call('POST /adoptions', { serverIds: [id], stage, reason: 'In use.' });
  if (refused.length > 0) throw new Error(refused[0].message);
  return { id, name: (await fleet.get(id)).name as string };
}

export async function editRules(fleet: Fleet, { id, name }: { id: string; name: string }, change: object) {
  const { version, rules } = await fleet.reviewer.call(`GET /servers/${id}/gateway-rules`);
  await fleet.reviewer.call(`PUT /servers/${id}/gateway-rules`, {
    version,
    rules: { ...rules, ...change },
    reason: 'A test.',
  });
  forgetRoute(name);
}
