import type { Rule } from '@/lib/audit/model/rule';
import { accessDrift } from './access/rule';
import { behaviourDrift } from './behaviour/rule';
import { catalogueDrift } from './catalogue/rule';
import { sinksDrift } from './sinks/rule';
import { sourceDrift } from './source/rule';

export const DRIFT_RULES: Rule[] = [catalogueDrift, accessDrift, sourceDrift, behaviourDrift, sinksDrift];
