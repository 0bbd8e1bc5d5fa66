import type { Rule } from '@/lib/audit/model/rule';
import { deniedCall } from './denied-call/rule';
import { missingDelivery } from './missing-delivery/rule';
import { newDestination } from './new-destination/rule';
import { scopeChange } from './scope-change/rule';
import { unusualVolume } from './unusual-volume/rule';
import { validationFailures } from './validation-failures/rule';

export const TELEMETRY_RULES: readonly Rule[] = [
  deniedCall,
  newDestination,
  scopeChange,
  validationFailures,
  unusualVolume,
  missingDelivery,
];
