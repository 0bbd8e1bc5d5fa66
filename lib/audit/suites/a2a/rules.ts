import type { Rule } from '@/lib/audit/model/rule';
import { authentication } from './authentication/rule';
import { cardDrift } from './card-drift/rule';
import { cardShape } from './card-shape/rule';
import { deprecatedFlow } from './deprecated-flow/rule';
import { otherOrigin } from './other-origin/rule';
import { poisonedCard } from './poisoned-card/rule';
import { replay } from './replay/rule';
import { signature } from './signature/rule';
import { taskIsolation } from './task-isolation/rule';
import { transport } from './transport/rule';
import { unsignedFields } from './unsigned-fields/rule';

export const A2A_RULES: Rule[] = [
  cardShape,
  transport,
  signature,
  unsignedFields,
  otherOrigin,
  poisonedCard,
  cardDrift,
  deprecatedFlow,
  authentication,
  taskIsolation,
  replay,
];
