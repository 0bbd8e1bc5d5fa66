import { BOUNDARY_QUESTIONS, OUTCOME_QUESTIONS, PRIVILEGE_QUESTIONS, type Worksheet } from '@/lib/inventory/worksheet';

export const QUESTIONS = {
  ...BOUNDARY_QUESTIONS,
  ...OUTCOME_QUESTIONS,
  worstOutcome: 'The worst that could happen, in plain words',
  ...PRIVILEGE_QUESTIONS,
};

/** The worksheet as one flat form. A yes/no question holds "Yes", "No" or nothing. */
export type Answers = Record<keyof typeof QUESTIONS, string>;

export function keysOf<Key extends string>(questions: Record<Key, string>): Key[] {
  return Object.keys(questions) as Key[];
}

export function yesOrNo(answer: boolean | undefined): string {
  if (answer === undefined) return '';
  return answer ? 'Yes' : 'No';
}

export function toAnswers({ boundary, outcomes, worstOutcome, privilege }: Worksheet): Answers {
  const blank = Object.fromEntries(keysOf(QUESTIONS).map((key) => [key, ''])) as Answers;
  const chosen = Object.fromEntries(keysOf(OUTCOME_QUESTIONS).map((key) => [key, yesOrNo(outcomes[key])]));
  return { ...blank, ...boundary, ...chosen, worstOutcome, ...privilege };
}

export function toWorksheet(answers: Answers): Worksheet {
  const given = (keys: (keyof Answers)[]) =>
    keys.filter((key) => answers[key].trim()).map((key) => [key, answers[key]] as const);
  return {
    boundary: Object.fromEntries(given(keysOf(BOUNDARY_QUESTIONS))),
    outcomes: Object.fromEntries(given(keysOf(OUTCOME_QUESTIONS)).map(([key, answer]) => [key, answer === 'Yes'])),
    worstOutcome: answers.worstOutcome,
    privilege: Object.fromEntries(given(keysOf(PRIVILEGE_QUESTIONS))),
  };
}
