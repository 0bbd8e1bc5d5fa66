import { z } from 'zod';
import { textField } from '@/lib/platform/fields';

export const RISK_TIERS = ['low', 'medium', 'high'] as const;
export const riskTierSchema = z.enum(RISK_TIERS);
export type RiskTier = z.infer<typeof riskTierSchema>;

/** Who controls each of these? */
export const BOUNDARY_QUESTIONS = {
  host: 'Host application',
  client: 'MCP client',
  code: 'Server code',
  image: 'Package or image',
  hosting: 'Hosting',
  deployment: 'Deployment',
  identityProvider: 'Identity provider',
  credentials: 'Credentials',
  schemas: 'Tool schemas',
  network: 'Network',
  downstreamData: 'Downstream data',
  dataProcessor: 'Data processor',
  logDestination: 'Log destination',
} as const;

export const OUTCOME_QUESTIONS = {
  exposesData: 'Can it expose sensitive data?',
  actsIrreversibly: 'Can it act irreversibly?',
  reachesAddresses: 'Can it reach internal or arbitrary addresses?',
  steerable: 'Can untrusted content steer it?',
} as const;
export type OutcomeQuestion = keyof typeof OUTCOME_QUESTIONS;

export const PRIVILEGE_QUESTIONS = {
  leastPrivilege: 'Why is each scope and permission needed?',
  workloadIdentity: 'Which identity of its own does it run as?',
  secretStore: 'Which managed store holds its secrets?',
  rotationPlan: 'When do its secrets expire, and how are they rotated?',
  refreshTokens: 'Where are refresh tokens stored, if there are any?',
  processOwner: 'Which account runs the process? (local servers)',
  adminTokenIsolation: 'If it holds a permanent admin token, how is that isolated?',
} as const;

function answers<Key extends string, Answer extends z.ZodType>(questions: Record<Key, string>, answer: Answer) {
  return z.partialRecord(z.enum(Object.keys(questions) as Key[]), answer).prefault({} as never);
}

export const outcomeAnswersSchema = answers(OUTCOME_QUESTIONS, z.boolean());

export const worksheetSchema = z.strictObject({
  boundary: answers(BOUNDARY_QUESTIONS, textField(500)),
  outcomes: outcomeAnswersSchema,
  worstOutcome: textField(2000).default(''),
  privilege: answers(PRIVILEGE_QUESTIONS, textField(2000)),
});
export type Worksheet = z.infer<typeof worksheetSchema>;

/** Null until every question is answered. Harm that can be triggered or sent out is high; harm alone is medium. */
export function riskTierOf(outcomes: Worksheet['outcomes']): RiskTier | null {
  const { exposesData, actsIrreversibly, reachesAddresses, steerable } = outcomes;
  const all = [exposesData, actsIrreversibly, reachesAddresses, steerable];
  if (all.includes(undefined)) return null;
  if ((exposesData || actsIrreversibly) && (reachesAddresses || steerable)) return 'high';
  return all.includes(true) ? 'medium' : 'low';
}
