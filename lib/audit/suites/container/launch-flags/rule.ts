import type { Source } from '@/lib/audit/model/launch';
import type { Rule } from '@/lib/audit/model/rule';
import { mountsOf, readRunFlags } from '@/lib/audit/model/run-flags';
import { finding } from '../../finding';
import { mountDangers } from './mounts';
import { privilegeDangers } from './privileges';

const ENGINE = /(^|[\\/])(docker|podman|nerdctl|finch)(\.exe)?$/i;

/** Also from a command that reaches the engine through `sudo`, `ssh` or the like. */
function runFlagsOf(source: Source): string[] | null {
  if (source.type === 'oci') return source.runFlags;
  if (source.type !== 'command') return null;
  const isScript = (word: string): boolean => /\b(docker|podman|nerdctl)\s+(container\s+)?run\s/.test(word);
  const words = [source.command, ...source.args].flatMap((word) =>
    isScript(word) ? word.replace(/["']/g, '').split(/\s+/) : [word],
  );
  const engine = words.findIndex((word) => ENGINE.test(word));
  const run = engine < 0 ? -1 : words.indexOf('run', engine);
  return run < 0 ? null : words.slice(run + 1);
}

export const launchFlags: Rule = {
  id: 'container.launch-flags',
  suite: 'container',
  version: 1,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-250', 'CWE-653'],
  owasp: ['MCP02:2025'],
  doc: {
    title: 'The launch weakens the container’s isolation',
    why: 'Privileged mode, the host’s network or processes, the engine’s socket, a broad mount, a powerful capability or no seccomp each give a flaw in the server the reach of the host. Narrower ones, such as a mounted `~/.aws`, are medium. The rule reads only the launch settings, so it needs no pull.',
    example: '`docker run -v /var/run/docker.sock:/var/run/docker.sock --network host example/notes`',
    remedy:
      'Remove the flag. Mount only the folder that the server works on, read-only if possible, and give it a network of its own.',
  },
  reads: ['settings'],
  check({ settings }) {
    const words = runFlagsOf(settings.source);
    if (words === null) return { notApplicable: 'It is not started as a container.' };
    const { flags } = readRunFlags(words);
    const dangers = [...privilegeDangers(flags), ...mountsOf(flags).flatMap(mountDangers)];
    const distinct = new Map(dangers.map((danger) => [danger.subject, danger]));
    return [...distinct.values()].map(({ subject, severity, what }) =>
      finding(subject, severity, `The container is started with ${what}.`, { grants: subject }),
    );
  },
};
