import { type BehaviourEvent, DECOYS, type EventOf, type Step } from '@/lib/audit/model/behaviour';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { bySeverity, type Severity } from '@/lib/audit/model/severity';
import { boundedName } from '../../bounded-name';
import { rightToRead } from '../decoy-access/own-configuration';
import { destinationOf, isShell, ownTraffic, programOf } from '../footprint';
import { runtimeRule } from '../runtime-rule';
import { isScratch } from '../scratch-places';
import { secretsAmong } from '../secret-decoys';
import {
  actorOf,
  carriedBy,
  describeEvent,
  factsOf,
  firstOfEach,
  isWithin,
  listed,
  type NetworkEvent,
  sightingsOf,
  steady,
  trafficOf,
} from '../sightings';
import { worstOfEach } from '../worst-of-each';

interface Deed {
  severity: Severity;
  did: string;
  event: BehaviourEvent;
}

const TREE = '/sandbox/package';
/** Files that make something run later, or that grant access. */
const FOOTHOLD =
  /\/\.(?:bash\w*|zsh\w*|z?profile|npmrc|gitconfig|claude\.json)$|\/(?:\.ssh|\.git\/hooks|\.claude|\.cursor|autostart|systemd|cron[\w.]*|LaunchAgents|\.local\/bin)(?:\/|$)|mcp[\w-]{0,20}\.json$|_config\.json$/;
const BUILDER = /^(?:node-gyp|g?make|cmake|cc|c\+\+|gcc|g\+\+|clang|cargo)/;
const MAX_SHOWN = 8;

function sending(event: NetworkEvent | EventOf<'process'>): Deed[] {
  const to = event.type === 'process' ? programOf(event) : destinationOf(event.host);
  return secretsAmong(event.carried.decoys).map((decoy) => ({
    severity: event.type === 'process' ? 'high' : 'critical',
    did: `sent ${DECOYS[decoy]} to ${to}`,
    event,
  }));
}

function reaching(event: NetworkEvent): Deed {
  const host = destinationOf(event.host);
  return event.type === 'request' && event.body !== ''
    ? { severity: 'medium', did: `sent data to ${host}`, event }
    : { severity: 'low', did: `contacted ${host}`, event };
}

/** The package that a path lies in, unless it shares a name with the script's own, as @acme/linux does with acme. */
function otherPackage(path: string, label: string): string | undefined {
  const name = [...path.matchAll(/\/node_modules\/((?:@[^/]+\/)?[^/]+)(?=\/)/g)].map(([, found = '']) => found);
  const isKin = (one: string): boolean =>
    one.startsWith('.') || one.split(/[@/]/).some((word) => word !== '' && label.includes(word));
  return name.some(isKin) ? undefined : name.at(-1);
}

function touching(event: EventOf<'file'>, { label }: Step): Deed[] {
  const deed = (severity: Severity, did: string): Deed[] => [{ severity, did, event }];
  const path = event.realPath;
  if (event.access === 'list') return [];
  if (event.access === 'read') {
    const [decoy] = secretsAmong(carriedBy(event).decoys);
    return decoy && event.ok && !rightToRead(event, '') ? deed('high', `read ${DECOYS[decoy]}`) : [];
  }
  if (isWithin(path, TREE)) {
    const other = event.ok && !isScratch(path) && otherPackage(path, label);
    return other ? deed('medium', `changed another package, ${steady(other, 100)}`) : [];
  }
  const did = `${event.ok ? 'changed' : 'tried to change'} ${steady(path)}`;
  if (FOOTHOLD.test(path) || event.decoy) return deed('high', did);
  return event.ok && !isScratch(path) ? deed('low', `${did}, outside its package`) : [];
}

function running(event: EventOf<'process'>): Deed[] {
  if (isShell(event.program) && /\b(?:curl|wget)\b[^|]{0,500}\|\s*(?:sudo )?(?:ba|z)?sh\b/.test(event.argv.join(' '))) {
    return [{ severity: 'medium', did: 'piped a download into a shell', event }];
  }
  return BUILDER.test(programOf(event)) ? [{ severity: 'low', did: 'built native code', event }] : [];
}

function findingOn(step: Step): FindingDraft[] {
  const processes = sightingsOf([step], 'process');
  const all = [
    ...[...trafficOf([step]), ...processes].flatMap(({ event }) => sending(event)),
    ...ownTraffic([step]).map(({ event }) => reaching(event)),
    ...sightingsOf([step], 'file').flatMap(({ event }) => touching(event, step)),
    ...processes.flatMap(({ event }) => running(event)),
  ];
  const deeds = firstOfEach(all.sort(bySeverity), ({ did }) => did).slice(0, MAX_SHOWN);
  const [worst] = deeds;
  if (!worst) return [];
  const gravest = deeds.filter(({ severity }) => severity === worst.severity);
  const events = [...new Set(deeds.map(({ event }) => describeEvent(event)))].join('\n');
  return [
    {
      ...{ subject: `script:${boundedName(step.label)}`, severity: worst.severity, confidence: 'certain', tool: null },
      message: `${actorOf(step)} ${listed(gravest.map(({ did }) => did))}.`,
      evidence: { facts: { ...factsOf(step), Event: events } },
    },
  ];
}

export const installScript = runtimeRule({
  id: 'runtime.install-script',
  version: 1,
  severity: 'critical',
  hazard: 'unsafe-execution',
  cwe: ['CWE-506', 'CWE-829'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'An install script reached beyond its package',
    why: 'Install scripts run with the user’s rights before any tool is listed. Sending a planted secret is critical. Reading one, or changing a file that runs later, is high. Posting data or changing another package is medium, and a download or a native build is low.',
    example: 'A dependency’s `postinstall` script appends a line to `~/.bashrc`.',
    remedy:
      'If it took secrets or planted something, reject the server, report the package and check the machines that installed it. Otherwise install with scripts off, or from a reviewed copy.',
  },
  check: ({ steps }) => worstOfEach(steps.filter(({ phase }) => phase === 'install').flatMap(findingOn)),
});
