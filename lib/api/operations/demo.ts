import { changeFaults } from '@/lib/demo/change-sample';
import { getDemo } from '@/lib/demo/get-demo';
import { demoSchema, faultChangeSchema } from '@/lib/demo/schemas';
import { nothing, operation } from '../operation';

export const demoOperations = {
  'GET /demo': operation({
    summary: 'List the demo’s sample servers and their faults. 404 outside the demo',
    permission: 'fleet:read',
    reply: demoSchema,
    run: () => getDemo(),
  }),
  'PATCH /demo/faults': operation({
    summary: 'Repair sample servers, or bring their faults back, and audit them. 404 outside the demo',
    permission: 'samples:repair',
    body: faultChangeSchema,
    reply: nothing,
    run: ({ actor, body }) => changeFaults(actor, body),
  }),
};
