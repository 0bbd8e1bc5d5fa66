import type { Rule } from '@/lib/audit/model/rule';
import { baseImage } from './base-image/rule';
import { launchFlags } from './launch-flags/rule';
import { rootUser } from './root-user/rule';

export const CONTAINER_RULES: Rule[] = [launchFlags, rootUser, baseImage];
