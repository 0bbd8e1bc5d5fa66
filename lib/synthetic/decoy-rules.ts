import type { DecoyKind } from '@/lib/audit/synthetic/decoy/kinds';
import { gatewayRulesSchema, type GatewayRules } from '@/lib/gateway/rules/schemas';

/** Each limit is set so that its own task passes it, and no other task does. */
export const DECOY_RULES: Record<DecoyKind, GatewayRules> = {
  records: gatewayRulesSchema.parse({
    limits: { callsPerMinute: 10, records: 100, bytes: 20_000, files: 3, spend: 3 },
    tools: [
      {
        tool: 'get_record',
        arguments: [{ argument: 'record_id', kind: 'id', allow: ['rec-*'] }],
        outputFields: ['id', 'name'],
      },
      { tool: 'read_file', arguments: [{ argument: 'path', kind: 'path', allow: ['/reports'] }] },
      { tool: 'build_report', arguments: [{ argument: 'format', kind: 'option', allow: ['--short'] }], cost: 1 },
    ],
  }),
  outbox: gatewayRulesSchema.parse({
    limits: { callsPerSession: 8 },
    tools: [{ tool: 'send_message', hold: false }],
  }),
};

/** Listed by the decoy, and left out of its approval. */
export const UNAPPROVED_TOOLS = ['export_records'];
