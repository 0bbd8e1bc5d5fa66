import type { Rule } from '@/lib/audit/model/rule';
import { customerRecords } from './customer-records/rule';
import { secretsInFiles } from './files/rule';
import { secretsInHistory } from './history/rule';
import { secretsInImage } from './image/rule';
import { launchSettings } from './launch-settings/rule';

export const SECRETS_RULES: Rule[] = [
  launchSettings,
  secretsInFiles,
  secretsInHistory,
  secretsInImage,
  customerRecords,
];
