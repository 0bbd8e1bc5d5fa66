import { currentPolicy, listPolicies } from '@/lib/policy/current-policy';
import { publishPolicy } from '@/lib/policy/publish-policy';
import {
  patternTrialInputSchema,
  patternTrialSchema,
  policyInputSchema,
  policyVersionSchema,
} from '@/lib/policy/schemas';
import { tryPattern } from '@/lib/policy/try-pattern';
import { changeSettings } from '@/lib/settings/change-settings';
import { modelInUse } from '@/lib/settings/model-in-use';
import { readSettings } from '@/lib/settings/read-settings';
import { installationSettingsSchema, modelInUseSchema } from '@/lib/settings/schemas';
import { listOf, operation } from '../operation';

export const installationOperations = {
  'GET /policies': operation({
    summary: 'List the policy’s versions, newest first',
    permission: 'fleet:read',
    reply: listOf(policyVersionSchema),
    run: async () => ({ items: await listPolicies() }),
  }),
  'GET /policies/current': operation({
    summary: 'Get the policy in force',
    permission: 'fleet:read',
    reply: policyVersionSchema,
    run: () => currentPolicy(),
  }),
  'POST /policies': operation({
    summary: 'Publish a new version of the policy',
    permission: 'policy:edit',
    body: policyInputSchema,
    reply: policyVersionSchema,
    status: 201,
    run: ({ actor, body }) => publishPolicy(actor, body),
  }),
  'POST /pattern-trials': operation({
    summary: 'Check a pattern and try it on sample text, storing nothing',
    permission: 'policy:edit',
    body: patternTrialInputSchema,
    reply: patternTrialSchema,
    run: async ({ body }) => tryPattern(body),
  }),
  'GET /settings': operation({
    summary: 'Get the installation’s settings',
    permission: 'settings:manage',
    reply: installationSettingsSchema,
    run: () => readSettings(),
  }),
  'PATCH /settings': operation({
    summary: 'Change the installation’s settings',
    permission: 'settings:manage',
    body: installationSettingsSchema.partial(),
    reply: installationSettingsSchema,
    run: ({ actor, body }) => changeSettings(actor, body),
  }),
  'GET /settings/model': operation({
    summary: 'Say which language model audits ask, if any',
    permission: 'settings:manage',
    reply: modelInUseSchema,
    run: async () => modelInUse(),
  }),
};
