import { CollectError } from '../collect-error';
import { INSTALL_PYTHON } from './pythons';
import { NOT_FROM_INDEX } from './requirement';
import { FOREIGN, INDEX_FAULT, NO_PIP } from './scripts';

const fault = (words: string): RegExp => new RegExp(`^${INDEX_FAULT} (${words})`, 'm');

export const OTHER_BYTES = 'The index sent other bytes than the pinned hash names. Do not trust this version.';

/** The first that matches is the cause. */
const CAUSES = {
  'no-pip': [new RegExp(NO_PIP), 'Neither pip nor uv is installed. Install one: `sudo apt-get install python3-pip`.'],
  foreign: [new RegExp(`${FOREIGN}|cannot depend on packages which are not also hosted`), NOT_FROM_INDEX],
  hash: [/DO NOT MATCH THE HASHES/, OTHER_BYTES],
  refused: [
    new RegExp(`${fault('40[137]').source}|HTTP error 40[137]`, 'm'),
    "The index refused the login. Put one in pip's index-url or in ~/.netrc, for the user that runs Gatehouse.",
  ],
  down: [
    new RegExp(`${fault('(?!404)').source}|Max retries exceeded|HTTP error 5\\d\\d|Read timed out`, 'm'),
    'The index cannot be reached. Check `pip config list`, PIP_INDEX_URL and the proxy settings.',
  ],
  disk: [/No space left/, 'The disk is full.'],
  conflict: [/ResolutionImpossible/, 'Its requirements contradict each other, or one of them has no wheel.'],
  python: [/requires? a different python/i, `It needs another version of Python. ${INSTALL_PYTHON}`],
  absent: [/from versions: none/, 'The index does not have it, or one of its dependencies. Check the name.'],
  version: [/No matching distribution/, 'The index has no such version of it, or of one of its dependencies.'],
  other: [/(?:)/, "pip's own words follow."],
} satisfies Record<string, [RegExp, string]>;
type Reason = keyof typeof CAUSES;

export class PipFailure extends CollectError {
  readonly reason: Reason;
  /** The requirement that no file was found for. */
  readonly unmet: string | null;

  constructor(step: string, printed: string) {
    const reason = (Object.keys(CAUSES) as Reason[]).find((key) => CAUSES[key][0].test(printed)) ?? 'other';
    super('install-failed', `${step} failed. ${CAUSES[reason][1]}`, reason === 'foreign' ? '' : shown(printed));
    this.reason = reason;
    this.unmet = /No matching distribution found for ([^;\n]+)/.exec(printed)?.[1]?.trim() ?? null;
  }
}

export function failedFor(error: unknown, ...reasons: Reason[]): error is PipFailure {
  return error instanceof PipFailure && reasons.includes(error.reason);
}

/** Every address goes, as an index may take its token in the user name or in the path. */
function shown(printed: string): string {
  return printed
    .split('\n')
    .filter((line) => line.trim() && !/^gatehouse: |^WARNING: Retrying|^\s+File "/.test(line))
    .slice(-8)
    .map((line) => line.slice(0, 600).replace(/\S*:\/\/\S+|(?<=url: )\S+|(?<=': )\/\S+/g, '[address]'))
    .join('\n');
}
