import { finding } from '../../finding';
import { releaseRule } from '../release-rule';

export const floatingVersion = releaseRule(
  {
    id: 'provenance.floating-version',
    severity: 'low',
    cwe: ['CWE-1357'],
    doc: {
      title: 'The launch settings do not pin what runs',
      why: 'A range, a tag or a branch can lead to other code tomorrow, on every machine that starts the server.',
      example: '`npx notes-mcp`, `notes-mcp@^1`, a Git branch, or an image without a digest.',
      remedy: 'Write the exact version, commit or digest that the finding gives into the launch settings.',
    },
  },
  ({ type, name, version, hash, requested }) => {
    if (!requested) return { notApplicable: 'Local files have no version to choose.' };
    if (requested.kind === 'exact') return [];
    const asked = requested.kind === 'latest' ? 'whatever is newest' : `the ${requested.kind} "${requested.text}"`;
    const pin = type === 'git' || type === 'oci' ? hash : (version ?? hash);
    // The pin is left out of the evidence, so that triage outlasts a new release.
    return [
      finding('version', 'low', `${name} is launched as ${asked}. Pin it to ${pin}.`, { requested: requested.text }),
    ];
  },
);
