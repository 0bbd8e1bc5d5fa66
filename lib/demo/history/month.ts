import type { DeployedStage } from '@/lib/inventory/stages';
import { DAY, HOUR } from '@/lib/platform/clock';
import type { Quirk, SampleName } from '../samples/fleet';
import type { Company } from './company';
import type { Traffic } from './traffic';

export const MONTH_DAYS = 30;

/** Something that happened, and how long ago. */
export type Happening = [ago: number, act: () => Promise<unknown>];

/** The sample company's month, in no particular order. */
export function monthOf(company: Company, traffic: Traffic): Happening[] {
  const arrival = (days: number, name: SampleName, note: string): Happening[] => [
    [days * DAY + 5 * HOUR, () => company.add(name)],
    [days * DAY + 4 * HOUR, () => company.promote(name, 'sandbox', note)],
  ];
  // Soon after that day's sweep, since an approval needs a current audit.
  const promotion = (days: number, name: SampleName, stage: DeployedStage, note: string): Happening => [
    days * DAY - HOUR,
    () => company.promote(name, stage, note),
  ];
  const incident = (ago: number, hours: number, name: SampleName, quirk: Quirk, note: string): Happening[] => [
    [ago, () => company.change(name, quirk, true)],
    [ago - 2 * HOUR, () => company.acknowledge(name, note)],
    [ago - hours * HOUR, () => company.change(name, quirk, false)],
  ];
  const use = (name: Parameters<Traffic['converse']>[0], days: number[]): Happening[] =>
    days.map((day) => [day * DAY + 3 * HOUR, () => traffic.converse(name)]);

  return [
    ...arrival(29, 'handbook', 'People keep asking the assistant about travel rules.'),
    promotion(28, 'handbook', 'pilot', 'The sandbox went well. Next is the people team.'),
    promotion(20, 'handbook', 'limited-production', 'A week in pilot with no finding.'),
    promotion(5, 'handbook', 'production', 'Two teams have used it for two weeks.'),
    ...use('handbook', [26, 22, 16, 9, 2, 0]),

    ...arrival(27, 'issue-tracker', 'For sprint summaries in the web team.'),
    promotion(24, 'issue-tracker', 'pilot', 'Ready for the whole web team.'),
    ...incident(21 * DAY + 6 * HOUR, 29, 'issue-tracker', 'any-key', 'The vendor confirms it and is fixing it.'),
    promotion(12, 'issue-tracker', 'limited-production', 'The app team wants it too.'),
    ...use('issue-tracker', [18, 14, 1]),
    [3 * HOUR, () => company.change('issue-tracker', 'new-tool', true)],
    [
      2.5 * HOUR,
      () => company.acceptRisk('issue-tracker', 'exfiltration.path', 'No assistant has both it and customer-records.'),
    ],

    ...arrival(23, 'support-desk', 'To find earlier tickets while answering a new one.'),
    promotion(19, 'support-desk', 'pilot', 'For the first-line support team.'),
    ...incident(15 * DAY + 4 * HOUR, 31, 'support-desk', 'new-tool', 'We have asked the vendor to withdraw the tool.'),
    [2 * HOUR, () => company.change('support-desk', 'poisoned', true)],

    [17 * DAY + 6 * HOUR, () => company.add('unit-converter', ['poisoned'])],
    [
      17 * DAY + 2 * HOUR,
      () =>
        company.reject(
          'unit-converter',
          'Found in a public list of servers. It looks handy.',
          'A description tells the model to read a credentials file and hide that from the user.',
        ),
    ],

    ...arrival(13, 'glossary', 'New colleagues ask what our abbreviations mean.'),
    promotion(11, 'glossary', 'pilot', 'For this month’s new colleagues.'),
    ...incident(8 * DAY + 10 * HOUR, 19, 'glossary', 'any-key', 'Reported to the vendor’s security contact.'),
    [7 * HOUR, () => company.change('glossary', 'new-version', true)],

    ...arrival(10, 'expenses', 'The finance team wants to try it on the test tenant.'),
    [4 * DAY + 2 * HOUR, () => company.change('expenses', 'any-origin', true)],
    [3 * DAY + 5 * HOUR, () => company.acknowledge('expenses', 'The vendor plans a fix for its next release.')],
    [HOUR, () => company.change('expenses', 'any-key', true)],

    ...arrival(6, 'build-status', 'To ask why a build is slow.'),
    [3 * DAY + 8 * HOUR, () => company.change('build-status', 'offline', true)],

    ...arrival(3, 'meeting-rooms', 'The office team would like to try it.'),
    [
      5 * HOUR,
      () => company.request('meeting-rooms', 'pilot', 'The evidence is in. We would start with the office team.'),
    ],

    [4 * HOUR, () => company.add('customer-records', ['leaked-key'])],
    [3.5 * HOUR, () => company.adopt('customer-records', 'limited-production', 'The sales team was using it already.')],
  ];
}
