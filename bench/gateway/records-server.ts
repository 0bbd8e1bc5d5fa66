// The speed test's upstream, in a process of its own. Prints its address.
import { Server } from '@modelcontextprotocol/server';
import { serveSdk, type Era } from '@/test/fixtures/sdk-server';

const tool = {
  name: 'get_record',
  description: 'Gets a customer record from the CRM.',
  inputSchema: { type: 'object' as const, properties: { record_id: { type: 'string' } }, required: ['record_id'] },
  annotations: { readOnlyHint: true },
};

function create(): Server {
  const server = new Server({ name: 'records', version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: [tool] }));
  server.setRequestHandler('tools/call', ({ params }) => {
    const id = params.arguments?.record_id;
    // Each result differs, so that none is screened from memory.
    const record = {
      id,
      name: `Sample customer ${id}`,
      plan: 'team',
      note: `Asked about invoice ${id} and a later renewal date.`,
    };
    return { content: [{ type: 'text', text: JSON.stringify(record) }] };
  });
  return server;
}

console.log((await serveSdk(create, process.argv[2] as Era)).url);
