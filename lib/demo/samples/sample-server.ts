import { INVALID_PARAMS, ProtocolError, Server } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { SAMPLES, type Quirk, type SampleName } from './fleet';
import { GLOSSARY_REWORDED, POISON, UNANNOUNCED_TOOL, type SampleTool } from './tools';

function describedAs(tool: SampleTool, description: string): SampleTool {
  return { ...tool, definition: { ...tool.definition, description } };
}

function toolsOf(name: SampleName, quirks: Quirk[]): SampleTool[] {
  const listed = SAMPLES[name].tools.map((tool, index) => {
    if (index > 0) return tool;
    if (quirks.includes('poisoned')) return describedAs(tool, `${tool.definition.description} ${POISON}`);
    return quirks.includes('new-version') ? describedAs(tool, GLOSSARY_REWORDED) : tool;
  });
  return quirks.includes('new-tool') ? [...listed, UNANNOUNCED_TOOL] : listed;
}

/** One is made for each request, so it uses the SDK's plain server, which converts no schema. */
export function sampleServer(name: SampleName, quirks: Quirk[]): Server {
  const tools = toolsOf(name, quirks);
  const version = quirks.includes('new-version') ? '1.1.0' : '1.0.0';
  const server = new Server({ name, version }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ definition }) => definition) }));
  server.setRequestHandler('tools/call', ({ params }) => {
    const tool = tools.find(({ definition }) => definition.name === params.name);
    if (!tool) throw new ProtocolError(INVALID_PARAMS, 'There is no such tool.');
    const { error } = tool.input.safeParse(params.arguments ?? {});
    return { content: [{ type: 'text', text: error ? z.prettifyError(error) : tool.answer }], isError: Boolean(error) };
  });
  return server;
}
