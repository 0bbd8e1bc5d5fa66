import type { Rule } from '@/lib/audit/model/rule';
import { attestationDropped } from './attestation-dropped/rule';
import { attestation } from './attestation/rule';
import { changedBytes } from './changed-bytes/rule';
import { floatingVersion } from './floating-version/rule';
import { installScripts } from './install-scripts/rule';
import { licence } from './licence/rule';
import { lookalikeName } from './lookalike-name/rule';
import { maintenance } from './maintenance/rule';
import { publisherChanged } from './publisher-change/rule';
import { registrySignature } from './registry-signature/rule';
import { releaseHistory } from './release-history/rule';
import { repositoryOwnership } from './repository-ownership/rule';
import { scorecard } from './scorecard/rule';
import { sourceMatch } from './source-match/rule';
import { withdrawn } from './withdrawn/rule';

export const PROVENANCE_RULES: Rule[] = [
  floatingVersion,
  changedBytes,
  registrySignature,
  attestation,
  attestationDropped,
  publisherChanged,
  installScripts,
  lookalikeName,
  withdrawn,
  licence,
  releaseHistory,
  sourceMatch,
  repositoryOwnership,
  maintenance,
  scorecard,
];
