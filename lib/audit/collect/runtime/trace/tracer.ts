import { programPath } from '../../paths';
import { ancestryOf } from '../../sandbox/process-tree';
import type { Planted } from '../../sandbox/spec';
import { openChannel } from './channel';
import { Interpreter, TRACED_CALLS } from './interpreter';
import { lineReader } from './lines';
import { Links } from './links';
import type { Sighting } from './sighting';

/** Watches one run of one sandbox. */
export interface Tracer {
  /** For `SandboxSpec.tracer`. */
  command: string[];
  /** Reports every call that has returned: strace writes each one out before it lets the program go on. */
  flush(): void;
  /** Whether a child that was started in this step is still there. */
  hasNewChild(): boolean;
  nextStep(): void;
  listensOn(port: number): boolean;
  close(): Promise<void>;
}

/** The longest argument that Linux passes to a program. */
const STRING_BYTES = 131_072;

function tracerCommand(output: string): string[] {
  return [
    // The sandbox dies with its parent, which is strace, so strace must die with Gatehouse.
    ...[programPath('setpriv'), '--pdeathsig', 'KILL'],
    ...[programPath('strace'), '-f', '--seccomp-bpf', '-q', '-y', '-s', String(STRING_BYTES), '-o', output],
    // A question mark passes over a call that this architecture or this strace lacks.
    ...['-e', `trace=${TRACED_CALLS.map((name) => `?${name}`).join()}`, '-e', 'signal=!SIGCHLD,SIGURG', '--'],
  ];
}

export async function openTracer(planted: Planted[], report: (sighting: Sighting) => void): Promise<Tracer> {
  const links = planted.flatMap((file): [string, string][] => ('linkTo' in file ? [[file.path, file.linkTo]] : []));
  const interpreter = new Interpreter(new Links(links), ancestryOf, report);
  const channel = await openChannel(lineReader(interpreter));
  return {
    command: tracerCommand(channel.path),
    flush: channel.flush,
    hasNewChild: () => interpreter.family.hasNewChild(),
    nextStep: () => interpreter.family.nextStep(),
    listensOn: (port) => interpreter.sockets.listeningPorts.has(port),
    close: channel.close,
  };
}
