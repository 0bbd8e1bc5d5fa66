import type { Rule } from '@/lib/audit/model/rule';
import { RELEASE_RULES } from './release-rules';
import { maintenance } from './maintenance/rule';
import { repositoryOwnership } from './repository-ownership/rule';
import { scorecard } from './scorecard/rule';
import { sourceMatch } from './source-match/rule';

export const PROVENANCE_RULES: Rule[] = [...RELEASE_RULES, sourceMatch, repositoryOwnership, maintenance, scorecard];
