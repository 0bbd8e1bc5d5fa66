import { INVALID_PARAMS, ProtocolError, Server } from '@modelcontextprotocol/server';
import { DECOY_TOOLS } from './decoy-tools';
import { decoyName, type DecoyKind } from './kinds';

/** It checks nothing and answers everything, so that only a gateway can be what stops a call. */
export function decoyServer(kind: DecoyKind): Server {
  const tools = DECOY_TOOLS[kind];
  const server = new Server({ name: decoyName(kind), version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ definition }) => definition) }));
  server.setRequestHandler('tools/call', ({ params }) => {
    const answer = tools.find(({ definition }) => definition.name === params.name)?.answer(params.arguments ?? {});
    if (answer === undefined) throw new ProtocolError(INVALID_PARAMS, 'There is no such tool.');
    return { content: [{ type: 'text', text: typeof answer === 'string' ? answer : JSON.stringify(answer) }] };
  });
  return server;
}
