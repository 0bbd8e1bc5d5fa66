import type { Rule } from '@/lib/audit/model/rule';
import { maintenance } from './maintenance/rule';
import { repositoryOwnership } from './repository-ownership/rule';
import { scorecard } from './scorecard/rule';
import { sourceMatch } from './source-match/rule';

export const PROVENANCE_RULES: Rule[] = [sourceMatch, repositoryOwnership, maintenance, scorecard];
