import { parseAsArrayOf, parseAsBoolean, parseAsString, parseAsStringLiteral, type inferParserType } from 'nuqs';
import { choicesParam, idParam, idsParam } from '@/components/lists/list-params';
import { SUITES } from '@/lib/audit/model/rule';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { FINDING_STATUSES, OPEN_STATUSES } from '@/lib/findings/lifecycle';
import { findingQuerySchema } from '@/lib/findings/schemas';
import { STAGE_CHOICES } from '@/lib/inventory/stages';

const { sort, revision } = findingQuerySchema.shape;

export const findingParams = {
  q: parseAsString.withDefault(''),
  status: choicesParam(FINDING_STATUSES, OPEN_STATUSES),
  severity: choicesParam(SEVERITIES),
  suite: choicesParam(SUITES),
  rule: parseAsArrayOf(parseAsString).withDefault([]),
  stage: choicesParam(STAGE_CHOICES),
  ownerId: idsParam,
  serverId: idsParam,
  overdue: parseAsBoolean,
  revision: parseAsStringLiteral(revision.unwrap().options).withDefault('live'),
  sort: parseAsStringLiteral(sort.unwrap().options).withDefault('severity'),
  cursor: idParam,
};
export type FindingParams = inferParserType<typeof findingParams>;

export const NO_FINDING_FILTERS: Partial<FindingParams> = {
  q: '',
  status: OPEN_STATUSES,
  severity: [],
  suite: [],
  rule: [],
  stage: [],
  ownerId: [],
  serverId: [],
  overdue: null,
};

/** Whether anything but status narrows the list. */
export function isNarrowed({ q, severity, suite, rule, stage, ownerId, serverId, overdue }: FindingParams): boolean {
  return overdue !== null || [q, severity, suite, rule, stage, ownerId, serverId].some(({ length }) => length > 0);
}
