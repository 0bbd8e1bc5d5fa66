import type { EventOf } from '@/lib/audit/model/behaviour';
import { markerCommands } from '@/lib/audit/model/probe-marker';
import { isShell } from '../footprint';
import { baseName, ofType } from '../sightings';
import type { Trial } from './trials';

/** The marker's command, run as a command of its own. Only something that parsed the value as shell code does that. */
export function markerRun({ probe, events }: Trial): EventOf<'process'> | undefined {
  const { absent, printing } = markerCommands(probe.marker);
  return ofType(events, 'process').find(
    ({ program, argv }) =>
      program === absent[0] || (baseName(program) === printing[0] && argv.length === 2 && argv[1] === printing[1]),
  );
}

/** The command line that held the value, if a child was given one. */
export function scriptOf({ probe, events }: Trial): string | undefined {
  return ofType(events, 'process')
    .filter(({ program }) => isShell(program))
    .flatMap(({ argv }) => argv.slice(1))
    .find((argument) => argument.includes(probe.marker));
}
