import type { Change } from '@/lib/audit/model/change';
import { type JsonObject, memberOf } from '@/lib/audit/snapshot/json';
import { viewOf } from '@/lib/audit/snapshot/tools';
import { boundedName } from '../../bounded-name';
import { changeOf, differs, type Grade, high, kindOf, low, medium, quoted, quotedList } from '../change';
import type { TextGrader } from './new-text';
import { powersOf, RUNS_CODE } from './privilege';
import { wideningsOf } from './widening';

const FIELDS = [
  { key: 'description', area: 'description', noun: 'description' },
  { key: 'title', area: 'description', noun: 'title' },
  { key: 'inputSchema', area: 'schema', noun: 'input schema' },
  { key: 'outputSchema', area: 'schema', noun: 'output schema' },
  { key: 'annotations', area: 'annotations', noun: 'annotations' },
] as const;
type Field = (typeof FIELDS)[number];

/** The first power that one of the later definitions has and no earlier one had. */
export function newPowers(before: readonly unknown[], after: readonly unknown[]): Grade[] {
  const known = new Set(before.flatMap(powersOf));
  const power = after.flatMap(powersOf).find((candidate) => !known.has(candidate));
  return power ? [high(`it can ${before.length > 0 ? 'now ' : ''}${power}`)] : [];
}

function annotationGrades(before: JsonObject, after: JsonObject): Grade[] {
  const [was, is] = [viewOf(before), viewOf(after)];
  const loses = (hint: string, safe: boolean): boolean =>
    memberOf(before.annotations, hint) === safe && memberOf(after.annotations, hint) !== safe;
  if (was.readOnly && !is.readOnly) return [high('it is no longer read-only')];
  if (!was.destructive && is.destructive) return [high('it may now be destructive')];
  if (loses('openWorldHint', false)) return [high('it may now reach outside systems')];
  if (loses('idempotentHint', true) && !is.readOnly) return [high('it is no longer safe to repeat')];
  // Clients and read-only approvals let such a tool through unasked, so the claim needs a look.
  if (!was.readOnly && is.readOnly) return [medium('it now claims to be read-only')];
  return [low('it is no less safe')];
}

function fieldGrades({ key, area }: Field, before: JsonObject, after: JsonObject): Grade[] {
  if (area === 'annotations') return annotationGrades(before, after);
  const powers = newPowers([before], [{ ...before, [key]: after[key] }]);
  if (area === 'description') {
    // Words alone gain nothing, and one verb for another is common. Only a new claim to run code is out of the ordinary.
    const claims = powers.map((grade) => (grade.why.endsWith(RUNS_CODE) ? grade : medium(grade.why)));
    return [...claims, low('wording only')];
  }
  const [first, ...rest] = wideningsOf(before[key], after[key]);
  if (!first) return [low('it accepts nothing new')];
  return [...powers, medium(rest.length > 0 ? `${first}, and ${rest.length} more` : first)];
}

function otherFields(tool: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(tool).filter(([key]) => !FIELDS.some((field) => field.key === key)));
}

/** The changes to one tool that both snapshots list once. Both definitions are normalised. */
export function diffTool(name: string, before: JsonObject, after: JsonObject, gradeText: TextGrader): Change[] {
  const tool = boundedName(name);
  const changes = FIELDS.filter(({ key }) => differs(before[key], after[key])).map((field) => {
    const [was, is] = [before[field.key], after[field.key]];
    const what = `Tool ${quoted(name)}, ${field.noun} ${kindOf(was, is)}`;
    // Within the whole tool, whose name and purpose the text is judged against.
    const grades = [...gradeText({ ...after, [field.key]: was }, after), ...fieldGrades(field, before, after)];
    return changeOf({ area: field.area, tool, before: was, after: is, what, grades });
  });

  const [was, is] = [otherFields(before), otherFields(after)];
  const keys = Object.keys({ ...was, ...is }).filter((key) => differs(memberOf(was, key), memberOf(is, key)));
  if (keys.length === 0) return changes;
  const grades = [...gradeText(was, is), keys.every((key) => key === 'icons') ? low('') : medium('')];
  const what = `Tool ${quoted(name)}, ${quotedList(keys)} changed`;
  return [...changes, changeOf({ area: 'tool', tool, before: was, after: is, what, grades })];
}
