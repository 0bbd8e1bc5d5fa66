import type { Rule } from '@/lib/audit/model/rule';
import { changed } from './changed/rule';
import { coverage } from './coverage/rule';
import { malware } from './malware/rule';
import { vendorSbom } from './vendor-sbom/rule';
import { vulnerability } from './vulnerability/rule';

export const DEPENDENCIES_RULES: Rule[] = [malware, vulnerability, changed, vendorSbom, coverage];
