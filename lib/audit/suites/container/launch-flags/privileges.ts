import { fieldsOf, flagValues, type RunFlag } from '@/lib/audit/model/run-flags';
import type { Severity } from '@/lib/audit/model/severity';
import type { Danger } from './danger';

const SWITCHES: [flag: string, Danger][] = [
  ['--privileged', { subject: 'privileged', severity: 'high', what: '--privileged, which removes its isolation' }],
  [
    '--use-api-socket',
    { subject: 'engine-socket', severity: 'high', what: '--use-api-socket, which gives control of the host' },
  ],
  ['--env-host', { subject: 'host-variables', severity: 'medium', what: '--env-host, so it gets every variable' }],
];
const NAMESPACES: [flags: [string, ...string[]], Severity, shared: string][] = [
  [['--network', '--net'], 'high', 'network, and reaches services that listen only on loopback'],
  [['--pid'], 'high', 'processes'],
  [['--ipc'], 'medium', 'shared memory'],
  [['--userns'], 'medium', 'user ids'],
  [['--cgroupns'], 'medium', 'control groups'],
  [['--uts'], 'low', 'name'],
];
/** Docker grants these anyway, so adding one back after `--cap-drop ALL` is the careful way. */
const USUAL_CAPABILITY =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|NET_RAW|SET(FCAP|GID|PCAP|UID)|SYS_CHROOT)$/;
const ESCAPING_CAPABILITY = /^(ALL|SYS_(ADMIN|MODULE|PTRACE|RAWIO|BOOT)|DAC_READ_SEARCH|BPF|MAC_(ADMIN|OVERRIDE))$/;
const CONFINEMENTS: [RegExp, Severity, name: string][] = [
  [/^seccomp[=:]unconfined$/, 'high', 'seccomp'],
  [/^(systempaths[=:]unconfined|unmask=all)$/, 'high', 'path-masks'],
  [/^apparmor[=:]unconfined$/, 'medium', 'apparmor'],
  [/^(label[=:](disable|type:spc_t)|disable)$/, 'medium', 'selinux'],
];
const RAW_DEVICE = /^\/dev(\/?$|\/(k?mem|port|[shv]d[a-z]|xvd|nvme|mmcblk|dm-|mapper|disk))/;

function switches(flags: RunFlag[]): Danger[] {
  return SWITCHES.flatMap(([flag, danger]) => {
    const last = flags.findLast(([name]) => name === flag);
    return last && !/^(0|f|false)$/i.test(last[1] ?? '') ? [danger] : [];
  });
}

function namespaces(flags: RunFlag[]): Danger[] {
  const isHost = (value: string): boolean =>
    /^(host$|ns:\/proc\/1\/)/i.test(new Map(fieldsOf(value)).get('name') ?? value);
  return NAMESPACES.filter(([names]) => flagValues(flags, ...names).some(isHost)).map(([[flag], severity, shared]) => ({
    subject: `host:${flag.slice(2)}`,
    severity,
    what: `${flag} host, so it shares the host’s ${shared}`,
  }));
}

function capabilities(flags: RunFlag[]): Danger[] {
  return flagValues(flags, '--cap-add')
    .flatMap((value) => value.toUpperCase().split(','))
    .map((name) => name.trim().replace(/^CAP_/, ''))
    .filter((name) => name !== '' && !USUAL_CAPABILITY.test(name))
    .map((name) => ({
      subject: `capability:${name}`,
      severity: ESCAPING_CAPABILITY.test(name) ? 'high' : 'medium',
      what: name === 'ALL' ? 'every capability' : `the added capability ${name}`,
    }));
}

function confinements(flags: RunFlag[]): Danger[] {
  return flagValues(flags, '--security-opt').flatMap((option) =>
    CONFINEMENTS.filter(([pattern]) => pattern.test(option.toLowerCase())).map(([, severity, name]) => ({
      subject: `unconfined:${name}`,
      severity,
      what: `--security-opt ${option}, which turns that protection off`,
    })),
  );
}

function devices(flags: RunFlag[]): Danger[] {
  const raw = flagValues(flags, '--device')
    .map((value) => value.replace(/:.*/s, ''))
    .filter((device) => RAW_DEVICE.test(device));
  const rules = flagValues(flags, '--device-cgroup-rule').filter((rule) => /^(a|b |c \*)/.test(rule));
  return [...raw, ...rules].map((device) => ({
    subject: `device:${device}`,
    severity: 'high',
    what: `access to the host’s disks or memory (${device})`,
  }));
}

function borrowedMounts(flags: RunFlag[]): Danger[] {
  return flagValues(flags, '--volumes-from').map((container) => ({
    subject: `volumes-from:${container}`,
    severity: 'medium',
    what: `every mount of the container ${container}`,
  }));
}

export function privilegeDangers(flags: RunFlag[]): Danger[] {
  return [switches, namespaces, capabilities, confinements, devices, borrowedMounts].flatMap((find) => find(flags));
}
