import type { Rule } from '@/lib/audit/model/rule';
import { customPattern } from './custom-pattern/rule';
import { hiddenText } from './hidden-text/rule';
import { injectedInstructions } from './injected-instructions/rule';
import { malformedTool } from './malformed-tool/rule';
import { misleadingAnnotations } from './misleading-annotations/rule';
import { modelOpinion } from './model-opinion/rule';
import { openSchema } from './open-schema/rule';
import { purposeMismatch } from './purpose-mismatch/rule';

export const POISONING_RULES: Rule[] = [
  injectedInstructions,
  hiddenText,
  malformedTool,
  purposeMismatch,
  misleadingAnnotations,
  openSchema,
  customPattern,
  modelOpinion,
];
