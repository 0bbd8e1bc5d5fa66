import type { Rule } from '@/lib/audit/model/rule';
import { allInterfacesRule } from './all-interfaces/rule';
import { childProcessRule } from './child-process/rule';
import { corsRule } from './cors/rule';
import { coverageRule } from './coverage/rule';
import { deserializationRule } from './deserialization/rule';
import { dynamicImportRule } from './dynamic-import/rule';
import { evalRule } from './eval/rule';
import { filePathRule } from './file-path/rule';
import { outboundUrlRule } from './outbound-url/rule';
import { prototypeRule } from './prototype/rule';
import { shellRule } from './shell/rule';
import { sqlRule } from './sql/rule';

export const SOURCE_RULES: Rule[] = [
  shellRule,
  childProcessRule,
  evalRule,
  dynamicImportRule,
  deserializationRule,
  filePathRule,
  outboundUrlRule,
  sqlRule,
  prototypeRule,
  corsRule,
  allInterfacesRule,
  coverageRule,
];
