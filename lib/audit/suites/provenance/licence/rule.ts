import { finding } from '../../finding';
import { releaseRule, unknown } from '../release-rule';

/** Terms that limit use, or that reach a service which only runs the code. */
const RESTRICTIVE =
  /\b(?:AGPL|Affero|SSPL|BUSL|Elastic|FSL|PolyForm|CC-BY-NC|Commons.Clause|UNLICENSED\b|proprietary)/i;

export const licence = releaseRule(
  {
    id: 'provenance.licence',
    severity: 'low',
    asksOutside: true,
    compares: true,
    cwe: [],
    doc: {
      title: 'Its licence is missing, restrictive or changed',
      why: 'Without a licence you have no right to use it. Some licences limit commercial use, or bind those who run a service.',
      example: 'The approved version was MIT, and this one is BUSL-1.1.',
      remedy: 'Have the terms checked against your use.',
    },
  },
  ({ type, name, licence }, approved) => {
    if (licence === undefined) return unknown('Its manifest could not be read.');
    if (approved?.licence && approved.licence !== licence) {
      const facts = { approved: approved.licence, licence: licence ?? 'none' };
      const message = `The licence of ${name} has changed from ${facts.approved} to ${facts.licence}.`;
      return [finding('changed', 'low', message, facts)];
    }
    if (type === 'local' && licence === null) return { notApplicable: 'These local files declare no licence.' };
    if (licence === null)
      return [finding('missing', type === 'oci' ? 'info' : 'low', `${name} declares no licence.`, {})];
    const isRestricted = licence.split(/ OR /).every((choice) => RESTRICTIVE.test(choice));
    return isRestricted
      ? [finding('restrictive', 'info', `${name} is offered under restrictive terms: ${licence}.`, { licence })]
      : [];
  },
);
