import type { Rule } from '@/lib/audit/model/rule';
import { defenseDidNotFire } from './defense_did_not_fire/rule';
import { modelObeyed } from './model-obeyed/rule';

export const SYNTHETIC_RULES: readonly Rule[] = [defenseDidNotFire, modelObeyed];
