import type { z } from 'zod';

type Issue = z.core.$ZodRawIssue;
type SizeIssue = Extract<Issue, { code: 'too_small' | 'too_big' }>;

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
  date: 'a date',
};

const FORMATS: Record<string, string> = {
  email: 'an email address, such as name@example.test',
  url: 'a full address, such as https://example.test',
  uuid: 'an id, as a list gives it',
  date: 'a date, such as 2027-01-31',
  datetime: 'a date and time, such as 2027-01-31T09:00:00Z',
  base64: 'base64',
};

const UNITS: Record<string, [one: string, many: string]> = {
  string: ['character', 'characters'],
  array: ['entry', 'entries'],
};

function sizeProblem(issue: SizeIssue): string | undefined {
  const tooSmall = issue.code === 'too_small';
  const limit = tooSmall ? issue.minimum : issue.maximum;
  const count = limit.toLocaleString('en');
  const bound = issue.exact ? 'exactly' : tooSmall ? 'at least' : 'at most';
  const unit = UNITS[issue.origin];
  if (unit && bound === 'at least' && limit === 1) return 'Must not be empty.';
  if (unit) return `Must have ${bound} ${count} ${unit[limit === 1 ? 0 : 1]}.`;
  if (issue.origin !== 'number' && issue.origin !== 'int') return undefined;
  return `Must be ${issue.inclusive === false ? (tooSmall ? 'more than' : 'less than') : bound} ${count}.`;
}

const mustBe = (what: string | undefined): string | undefined => what && `Must be ${what}.`;
const oneOf = (values: readonly unknown[]): string =>
  values.length === 1 ? String(values[0]) : `one of ${values.map(String).join(', ')}`;

/** Says what a value must be, in a person's words. A schema's own message comes first, and Zod's last. */
export function plainProblem(issue: Issue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'Is required.' : mustBe(TYPES[issue.expected]);
    case 'too_small':
    case 'too_big':
      return sizeProblem(issue);
    case 'invalid_format':
      return mustBe(FORMATS[issue.format]);
    case 'invalid_value':
      return mustBe(oneOf(issue.values));
    case 'invalid_union':
      return Array.isArray(issue.options) ? mustBe(oneOf(issue.options)) : 'Fits none of the accepted forms.';
    case 'unrecognized_keys':
      return `Has no field named ${issue.keys.map((key) => JSON.stringify(key)).join(' or ')}. Check the spelling.`;
    default:
      return undefined;
  }
}
