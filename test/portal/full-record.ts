import { BOUNDARY_QUESTIONS, PRIVILEGE_QUESTIONS } from '@/lib/inventory/worksheet';

const each = (questions: object, answer: string) =>
  Object.fromEntries(Object.keys(questions).map((key) => [key, answer]));

export const FULL_RECORD = {
  deployedBy: 'The vendor',
  changeNotice: 'Release notes by mail',
  incidentContact: 'oncall@example.test',
  rollbackSteps: 'Remove it from the client configuration.',
  identities: [{ name: 'svc-wiki', owner: 'Platform team' }],
  worksheet: {
    boundary: each(BOUNDARY_QUESTIONS, 'Us'),
    outcomes: { exposesData: true, actsIrreversibly: false, reachesAddresses: false, steerable: false },
    worstOutcome: 'Internal pages are read by someone who should not.',
    privilege: each(PRIVILEGE_QUESTIONS, 'Described in the runbook.'),
  },
};
