import type { Rule } from '@/lib/audit/model/rule';
import { launchSettings } from './launch-settings/rule';

export const SECRETS_RULES: Rule[] = [launchSettings];
