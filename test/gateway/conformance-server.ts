// A server with the tools, prompts and resources that the conformance suite's scenarios call by name.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ResourceNotFoundError,
  Server,
} from '@modelcontextprotocol/server';
import { serveSdk, type Era } from '@/test/fixtures/sdk-server';

type Handler = (given: any, request: any, server: Server) => unknown;

const string = { type: 'string' };
const text = (said: string) => ({ type: 'text', text: said });
const says = (...content: object[]) => ({ content });
const BYTES = Buffer.from([137, 80, 78, 71, 255, 0]).toString('base64');
const IMAGE = { type: 'image', mimeType: 'image/png', data: BYTES };
const embedded = (uri: string) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'A note.' } });
const form = (properties: object = { name: string }, message = 'Fill this in.') => ({
  method: 'elicitation/create',
  params: { message, requestedSchema: { type: 'object', properties } },
});
const SAMPLE = {
  method: 'sampling/createMessage',
  params: { messages: [{ role: 'user', content: text('A word?') }], maxTokens: 9 },
};
const ROOTS = { method: 'roots/list', params: {} };

/** Asks until each question has an answer. */
const asks =
  (inputRequests: any, requestState?: string, done: object = says(text('Answered: state-ok'))): Handler =>
  (_, request) => {
    const state = request.requestState();
    if (state !== undefined && state !== requestState) throw new ProtocolError(-32602, 'The state was altered.');
    const isAnswered = Object.keys(inputRequests).every((key) => request.inputResponses?.[key]);
    return isAnswered ? done : inputRequired({ inputRequests, requestState });
  };

async function thrice(send: (step: number) => unknown) {
  for (const step of [0, 50, 100]) await Promise.all([send(step), sleep(50)]);
  return says(text('Done.'));
}

const titled = ['a', 'b'].map((value) => ({ const: value, title: value.toUpperCase() }));
const plain = { ...string, enum: ['a', 'b'] };
let announce: { toolsChanged(): void; promptsChanged(): void };

const TOOLS: Record<string, Handler> = {
  simple_text: () => says(text('Some text.')),
  image_content: () => says(IMAGE),
  audio_content: () => says({ type: 'audio', mimeType: 'audio/wav', data: BYTES }),
  embedded_resource: () => says(embedded('test://embedded-resource')),
  multiple_content_types: () => says(text('Three kinds.'), IMAGE, embedded('test://mixed-content-resource')),
  error_handling: () => ({ ...says(text('It failed.')), isError: true }),
  tool_with_logging: (_, request) => thrice((step) => request.log('info', `Step ${step}`)),
  logging_tool: (_, request) => thrice((step) => request.log('info', `Step ${step}`)),
  tool_with_progress: (_, { notify, _meta: { progressToken } }) =>
    thrice((progress) => notify({ method: 'notifications/progress', params: { progressToken, progress, total: 100 } })),
  sampling: asks({ word: SAMPLE }),
  elicitation: asks({ user: form({ username: string, email: string }) }),
  streaming_elicitation: asks({ user: form() }),
  elicitation_sep1034_defaults: asks({
    user: form({
      name: { ...string, default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { ...string, enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  }),
  elicitation_sep1330_enums: asks({
    user: form({
      untitledSingle: plain,
      titledSingle: { ...string, oneOf: titled },
      legacyEnum: { ...plain, enumNames: ['A', 'B'] },
      untitledMulti: { type: 'array', items: plain },
      titledMulti: { type: 'array', items: { anyOf: titled } },
    }),
  }),
  missing_capability: () =>
    Promise.reject(new MissingRequiredClientCapabilityError({ requiredCapabilities: { sampling: {} } })),
  trigger_tool_change: () => (announce.toolsChanged(), says(text('Announced.'))),
  trigger_prompt_change: () => (announce.promptsChanged(), says(text('Announced.'))),
  custom_headers: () => says(text('Done.')),
  input_required_result_elicitation: asks({ user_name: form() }),
  input_required_result_sampling: asks({ capital_question: SAMPLE }),
  input_required_result_list_roots: asks({ client_roots: ROOTS }),
  input_required_result_request_state: asks({ confirm: form({ ok: { type: 'boolean' } }) }, 'state'),
  input_required_result_tampered_state: asks({ confirm: form({ ok: { type: 'boolean' } }) }, 'state'),
  input_required_result_multiple_inputs: asks({ user_name: form(), greeting: SAMPLE, client_roots: ROOTS }, 'state'),
  input_required_result_multi_round(_, request) {
    const round = Number(request.requestState() ?? 0) + 1;
    return round > 2
      ? says(text('Done.'))
      : inputRequired({ inputRequests: { [`step${round}`]: form() as any }, requestState: `${round}` });
  },
  input_required_result_capabilities: (...call) =>
    asks(call[1].envelope[CLIENT_CAPABILITIES_META_KEY].sampling ? { word: SAMPLE } : { user: form() })(...call),
};
const ARGUMENTS: Record<string, object> = {
  sampling: { prompt: string },
  elicitation: { message: string },
  custom_headers: { region: { ...string, 'x-mcp-header': 'Region' } },
};

const prompted = (...content: object[]) => ({ messages: content.map((one) => ({ role: 'user', content: one })) });
const PROMPTS: Record<string, Handler> = {
  simple_prompt: () => prompted(text('A prompt.')),
  prompt_with_arguments: ({ arg1, arg2 }) => prompted(text(`Given ${arg1} and ${arg2}.`)),
  prompt_with_embedded_resource: ({ resourceUri }) => prompted(embedded(resourceUri), text('A prompt.')),
  prompt_with_image: () => prompted(IMAGE, text('A prompt.')),
  input_required_result_prompt: asks(
    { user_context: form({ context: string }) },
    undefined,
    prompted(text('A prompt.')),
  ),
};

function contentOf(uri: string): object {
  if (uri === 'test://static-binary') return { mimeType: 'image/png', blob: BYTES };
  if (/^test:\/\/(?:static-text|template\/)/.test(uri)) return { mimeType: 'text/plain', text: `The text of ${uri}` };
  throw new ResourceNotFoundError(uri);
}

function create(): Server {
  const changing = { listChanged: true };
  const capabilities = {
    tools: changing,
    prompts: changing,
    resources: { subscribe: true },
    logging: {},
    completions: {},
  };
  const server = new Server({ name: 'conformance', version: '1.0.0' }, { capabilities });
  const listed = (name: string) => ({ name: `test_${name}`, description: 'For a scenario of the suite.' });
  const dispatch =
    (handlers: Record<string, Handler>) =>
    ({ params }: any, { mcpReq }: any) =>
      handlers[params.name.slice('test_'.length)]?.(params.arguments ?? {}, mcpReq, server) ??
      Promise.reject(new ProtocolError(-32602, 'Unknown.'));
  const handlers: Record<string, (request: any, context: any) => unknown> = {
    'tools/list': () => ({
      tools: Object.keys(TOOLS).map((name) => ({
        ...listed(name),
        inputSchema: { type: 'object', properties: ARGUMENTS[name] ?? {} },
      })),
    }),
    'tools/call': dispatch(TOOLS),
    'prompts/list': () => ({ prompts: Object.keys(PROMPTS).map(listed) }),
    'prompts/get': dispatch(PROMPTS),
    'resources/list': () => ({ resources: [{ ...listed('text'), uri: 'test://static-text' }] }),
    'resources/templates/list': () => ({
      resourceTemplates: [{ ...listed('data'), uriTemplate: 'test://template/{id}/data' }],
    }),
    'resources/read': ({ params: { uri } }) => ({ contents: [{ uri, ...contentOf(uri) }] }),
    'resources/subscribe': () => ({}),
    'resources/unsubscribe': () => ({}),
    'completion/complete': () => ({ completion: { values: ['one'] } }),
  };
  for (const [method, handler] of Object.entries(handlers)) server.setRequestHandler(method as any, handler as any);
  return server;
}

export async function startConformanceServer(era: Era) {
  const served = await serveSdk(create, era);
  announce = served.notify;
  return served;
}
