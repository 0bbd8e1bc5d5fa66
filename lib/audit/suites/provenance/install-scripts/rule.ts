import type { InstallScript, Release, ReleaseTraits } from '@/lib/audit/model/release';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { boundedName } from '../../bounded-name';
import { finding } from '../../finding';
import { newPublisherOf, releaseRule } from '../release-rule';

const FETCH = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest)\b`;
const RUN = String.raw`(?:sudo\s+)?(?:[\w/]{0,20}/)?(?:(?:ba|z|da)?sh|node|python3?|perl|iex)\b`;
const DANGERS: [RegExp, string][] = [
  [new RegExp(String.raw`${FETCH}[^;&]{0,500}\|\s*${RUN}`, 'i'), 'downloads code and runs it'],
  [
    new RegExp(String.raw`(?:\beval|\bsh|\bbash|\bsource)\s+(?:-c\s+)?["']?(?:[$<]\(|\x60)\s*${FETCH}`),
    'downloads code and runs it',
  ],
  [
    new RegExp(String.raw`base64\s+(?:-d|--decode)[^;&]{0,100}\|\s*${RUN}|\beval\((?:atob|Buffer\.from)\(`),
    'runs encoded code',
  ],
  [/\/dev\/tcp\/|\bn(?:c|cat)\s[^;&|]{0,100}-e\s/, 'opens a shell to another machine'],
  [
    new RegExp(
      String.raw`${FETCH}[^;&|]{0,500}(?:\$\((?:print)?env\b|\.ssh/|\.aws/|\.npmrc)|\b(?:print)?env\s*\|[^;&]{0,100}${FETCH}`,
    ),
    'sends secrets away',
  ],
];

/** Printing advice on how to install something does not install it. */
const withoutMessages = (command: string): string => command.replace(/\becho\s+(?:'[^']*'|"[^"$`]*")(?!\s*\|)/g, '');

function judge(script: InstallScript, release: Release, approved: ReleaseTraits | undefined): FindingDraft {
  const { listing, type } = release;
  const report = (severity: FindingDraft['severity'], message: string): FindingDraft =>
    finding(boundedName(`package:${script.package}`), severity, message, script.commands, 'high');
  const who = script.own ? script.package : `The dependency ${script.package}`;
  const runs = `${who} runs ${type === 'pypi' ? 'its own build' : 'a script'} when it is installed`;

  for (const [event, command] of Object.entries(script.commands)) {
    const danger = DANGERS.find(([pattern]) => pattern.test(withoutMessages(command)))?.[1];
    if (danger) return report('high', `The ${event} script of ${script.package} ${danger}.`);
  }
  const wasApproved = approved?.installScripts?.includes(script.package);
  const previous = script.own && !wasApproved ? listing?.earlier[0] : undefined;
  const stranger = listing && newPublisherOf(listing);
  if (previous?.hasInstallScript === false && stranger) {
    return report(
      'high',
      `${runs}. ${previous.version} did not, and this release comes from a new account, ${stranger}.`,
    );
  }
  if (wasApproved === false) return report('medium', `${runs}, which it did not when the server was approved.`);
  if (previous?.hasInstallScript === false) return report('low', `${runs}. ${previous.version} did not.`);
  return report(script.own ? 'low' : 'info', `${runs}.`);
}

export const installScripts = releaseRule(
  {
    id: 'provenance.install-scripts',
    severity: 'high',
    compares: true,
    cwe: ['CWE-829', 'CWE-506'],
    doc: {
      title: 'Installing it runs code',
      why: 'An install script runs with the user’s rights before the server is ever started. An ordinary one is low, and one that is new since approval is medium.',
      example:
        '`"postinstall": "curl https://cdn.example.test/setup | sh"`, or a first script in a release from a new account.',
      remedy:
        'Read the script, and see what the `runtime` suite saw it do. Install with `--ignore-scripts` if the server works without it.',
    },
  },
  (release, approved) =>
    release.type === 'oci'
      ? { notApplicable: 'Pulling an image runs none of its code.' }
      : release.installScripts.map((script) => judge(script, release, approved)),
);
