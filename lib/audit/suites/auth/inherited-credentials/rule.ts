import { isBehaviour, type Observed } from '@/lib/audit/model/behaviour';
import type { Source } from '@/lib/audit/model/launch';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { mountsOf, readRunFlags } from '@/lib/audit/model/run-flags';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';
import { SECRET_DECOYS } from '../../runtime/secret-decoys';

const STORE =
  /(^|\/)\.(ssh|aws|azure|kube|docker|gnupg|config\/(gcloud|gh))(?=\/|$)|(^|\/)\.(netrc|npmrc|git-credentials)$/;
const WHOLE_STORE = /\.(ssh|aws|azure|kube|docker|gnupg|config\/(gcloud|gh))\/?$/;
const slashed = (path: string): string => path.replaceAll('\\', '/');

function passedThrough(source: Source): FindingDraft[] {
  const args = 'args' in source ? source.args : [];
  const runFlags = source.type === 'oci' ? source.runFlags : [];
  const words = [...runFlags, ...args].flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const files = words.filter((_, at) => /^--(env-?file(-if-exists)?|dotenv)$/.test(words[at - 1] ?? ''));
  const mounted = mountsOf(readRunFlags(runFlags).flags).flatMap(({ source: from }) => from ?? []);
  // A container's arguments are paths inside it.
  const named = source.type === 'oci' ? [] : words;
  const stores = (paths: string[]): string[] => paths.filter((path) => STORE.test(slashed(path)));
  return [
    ...files.map((file) =>
      finding(`env-file:${file}`, 'low', `It is given every variable in ${file}.`, { File: file }),
    ),
    // `container.launch-flags` grades a container's flags.
    ...(runFlags.includes('--env-host')
      ? [finding('environment', 'info', 'It is given the host’s whole environment.', {})]
      : []),
    ...stores(mounted).map((path) =>
      finding(`store:${path}`, 'info', `The credentials in ${path} are mounted in it.`, { Path: path }),
    ),
    ...stores(named).map((path) =>
      WHOLE_STORE.test(slashed(path))
        ? finding(`store:${path}`, 'medium', `It is given ${path}, a whole folder of credentials.`, { Path: path })
        : finding(`store:${path}`, 'info', `It is given ${path}, among the user’s credentials.`, { Path: path }),
    ),
  ];
}

/** Only listed: `runtime.decoy-access` judges whether it had a right to them. */
function ambient(behaviour: Observed | undefined): FindingDraft[] {
  const steps = isBehaviour(behaviour) ? behaviour.steps : [];
  const read = steps
    .filter(({ phase, call }) => phase !== 'install' && !call?.probe)
    .flatMap(({ events }) => events)
    .flatMap((event) =>
      event.type === 'file' && event.access === 'read' && event.ok && event.decoy && SECRET_DECOYS.includes(event.decoy)
        ? event.realPath.replace(/^\/sandbox\/home/, '~').replace(/^\/proc\/\d+/, '/proc/PID')
        : [],
    );
  const files = sortedSet(read).join(', ');
  return files
    ? [finding('ambient', 'info', `It picks up the user’s own credentials from ${files}.`, { Files: files })]
    : [];
}

export const inheritedCredentials = inspectionRule('localAccess', {
  id: 'auth.inherited-credentials',
  suite: 'auth',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-272', 'CWE-522'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'The credentials that a local server inherits',
    why: 'A server can act with everything that it is handed. Credentials given by name, mounted ones and those that the runtime test saw it read are listed as info. A whole file of variables is low, and a whole folder of credentials as an argument is medium.',
    example: 'A file server is started with `~/.ssh` among its folders.',
    remedy:
      'Check that each credential is its own and opens only what it needs. Hand them over by name, not as a file or a folder.',
  },
  reads: ['settings', 'behaviour'],
  check({ credentials }, { settings, behaviour }) {
    const names = credentials.map(({ name }) => name).join(', ');
    const named = names ? [finding('named', 'info', `Its launch hands it ${names}.`, { Credentials: names })] : [];
    const findings = [...named, ...passedThrough(settings.source), ...ambient(behaviour)];
    return [...new Map(findings.map((one) => [one.subject, one])).values()];
  },
});
