import { createHash } from 'node:crypto';

const THINGS = ['invoice', 'ticket', 'page', 'contact', 'order'];
const ACTIONS = [
  ['list', 'Lists the THINGs of a project, newest first. Use the cursor from the last reply to get the next page.'],
  ['get', 'Returns one THING with its status, its assignee and the time of its last change.'],
  ['create', 'Creates a THING in a project and returns its id. The title must be unique within the project.'],
  ['update', 'Changes the title or status of a THING. Fields that are left out keep their value.'],
] as const;

/** Eight letters, so that no two servers have names alike. */
export function productOf(server: number): string {
  const bytes = createHash('sha256').update(String(server)).digest().subarray(0, 8);
  return [...bytes].map((byte) => String.fromCharCode(97 + (byte % 26))).join('');
}

/** Twenty ordinary tools, whose names and descriptions no other server has. */
export function generatedTools(server: number): object[] {
  const product = productOf(server);
  return THINGS.flatMap((thing) =>
    ACTIONS.map(([action, description]) => ({
      name: `${product}_${action}_${thing}`,
      description: description.replace('THING', `${product} ${thing}`),
      inputSchema: {
        type: 'object',
        properties: {
          project: { type: 'string', description: `The key of the ${product} project.` },
          id: { type: 'string', description: `The id of the ${thing}.` },
          status: { type: 'string', enum: ['open', 'closed'], description: `The status of the ${thing}.` },
        },
        required: ['project'],
      },
      annotations: { readOnlyHint: action === 'list' || action === 'get' },
    })),
  );
}
