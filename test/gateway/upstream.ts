import { setTimeout as sleep } from 'node:timers/promises';
import { inputRequired, ProtocolError, Server } from '@modelcontextprotocol/server';
import { serveSdk, type Era } from '@/test/fixtures/sdk-server';

const say = (text: string) => ({ content: [{ type: 'text' as const, text }] });
const string = { type: 'string' };
const tool = (name: string, description: string, properties = {}, annotations: object = { readOnlyHint: true }) => ({
  ...{ name, description, annotations },
  inputSchema: { type: 'object', properties },
});

export const UPSTREAM_TOOLS = [
  tool('echo', 'Repeats a text.', { text: string, region: { ...string, 'x-mcp-header': 'Region' } }),
  tool('count', 'Counts to two, slowly.'),
  tool('wait', 'Waits.'),
  tool('greet', 'Asks for a name, and greets it.'),
  tool('ponder', 'Asks the model for a word.'),
  tool('fail', 'Fails with a code.', { code: { type: 'integer' }, text: string }),
  tool('delete_page', 'Permanently deletes a page.', { page_id: string }, { destructiveHint: true }),
];

/** A server that streams, asks and changes, for the gateway to stand in front of. */
export async function startUpstream(era: Era) {
  const state = { tools: UPSTREAM_TOOLS as any[], calls: [] as { headers: any; params: any }[], cancelled: 0 };
  const servers = new Set<Server>();

  function create() {
    const capabilities = { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true }, logging: {} };
    const server = new Server({ name: 'upstream', version: '1.0.0' }, { capabilities, instructions: 'A test server.' });
    servers.add(server);
    server.setRequestHandler('tools/list', () => ({ tools: state.tools }));
    server.setRequestHandler('prompts/list', () => ({ prompts: [{ name: 'hello', description: 'Says hello.' }] }));
    server.setRequestHandler('prompts/get', () => ({
      messages: [{ role: 'user', content: say('Hello.').content[0]! }],
    }));
    server.setRequestHandler('resources/list', () => ({ resources: [{ name: 'notes', uri: 'test://notes' }] }));
    server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
    server.setRequestHandler('resources/read', ({ params }) => ({ contents: [{ uri: params.uri, text: 'Notes.' }] }));
    server.setRequestHandler('resources/subscribe', () => ({}));
    server.setRequestHandler('resources/unsubscribe', () => ({}));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }: any): Promise<any> => {
      const given: any = params.arguments ?? {};
      const answer = mcpReq.inputResponses?.question;
      if (params.name === 'fail') throw new ProtocolError(given.code, given.text ?? 'It failed.');
      if (params.name === 'wait') await sleep(60_000, null, { signal: mcpReq.signal }).catch(() => state.cancelled++);
      if (params.name === 'count') {
        for (const progress of [1, 2]) {
          await mcpReq.notify({
            method: 'notifications/progress',
            params: { progressToken: mcpReq._meta.progressToken, progress },
          });
          await sleep(20);
        }
      }
      if (params.name === 'greet' && !answer) {
        const requestedSchema = { type: 'object', properties: { name: string } } as any;
        return inputRequired({
          inputRequests: { question: inputRequired.elicit({ message: 'Name?', requestedSchema }) },
        });
      }
      if (params.name === 'ponder' && !answer) {
        const messages = [{ role: 'user' as const, content: say('A word?').content[0]! }];
        return inputRequired({ inputRequests: { question: inputRequired.createMessage({ messages, maxTokens: 5 }) } });
      }
      return say(answer ? `Hello, ${answer.content.name ?? answer.content.text}.` : (given.text ?? 'Done.'));
    });
    return server;
  }

  const served = await serveSdk(create, era, (headers, body) => {
    if (body?.method === 'tools/call') state.calls.push({ headers, params: body.params });
  });
  function touchResource(uri: string) {
    served.notify.resourceUpdated(uri);
    if (era === 'legacy') for (const server of servers) server.sendResourceUpdated({ uri }).catch(() => {});
  }
  return Object.assign(state, served, { touchResource });
}
