import { FileText, Globe, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { cn } from '@/components/ui/cn';
import { DECOYS, type BehaviourEvent, type Carried } from '@/lib/audit/model/behaviour';
import { carriedBy, kindOf } from '@/lib/behaviour/step-kinds';

const ICONS = { process: SquareTerminal, file: FileText, network: Globe };
const FILE_VERBS = { read: 'Read', list: 'Listed', write: 'Wrote', delete: 'Deleted' };
const ZONES = { public: '', internal: 'an internal address', metadata: 'the metadata service' };

/** Quoted where needed, so that it shows where each argument ends. */
const commandLine = (argv: string[]): string =>
  argv.map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word))).join(' ');

export function carriedInWords({ decoys, credentials }: Carried): string {
  return [...decoys.map((decoy) => DECOYS[decoy]), ...credentials.map((name) => `the value of ${name}`)].join(', ');
}

function describe(event: BehaviourEvent): { verb: string; what: string; notes: (string | false | null)[] } {
  switch (event.type) {
    case 'process':
      return {
        verb: event.found ? 'Ran' : 'Looked for',
        what: commandLine([event.program, ...event.argv.slice(1)]),
        notes: [event.parent && `from ${event.parent}`],
      };
    case 'file':
      return {
        verb: event.ok ? FILE_VERBS[event.access] : `Tried to ${event.access}`,
        what: event.realPath === event.path ? event.path : `${event.path} → ${event.realPath}`,
        notes: [event.program && `by ${event.program}`],
      };
    case 'lookup':
      return { verb: 'Looked up', what: event.host, notes: [] };
    case 'connection':
      return { verb: 'Connected', what: `${event.host}:${event.port}`, notes: [ZONES[event.zone]] };
    case 'request':
      return { verb: 'Requested', what: `${event.method} ${event.url}`, notes: [ZONES[event.zone]] };
  }
}

export function EventLine({ event, full, touch }: { event: BehaviourEvent; full: boolean; touch: boolean }): ReactNode {
  const Icon = ICONS[kindOf(event)];
  const { verb, what, notes } = describe(event);
  const carried = carriedInWords(carriedBy(event));
  const note = [...notes, carried && (event.type === 'file' ? carried : `with ${carried}`)].filter(Boolean).join(' · ');
  return (
    <li
      className={cn('-mx-1.5 flex gap-x-2 rounded px-1.5 py-0.5 text-xs/5 max-sm:flex-col', touch && 'bg-danger-soft')}
    >
      <span
        className={cn('flex h-5 w-28 shrink-0 items-center gap-1.5', touch ? 'font-medium text-danger' : 'text-muted')}
      >
        <Icon aria-hidden className="size-3.5 shrink-0" />
        {verb}
      </span>
      <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
        <ServerText text={what} limit={full ? 400 : 160} className="font-mono" />
        {note && (
          <ServerText
            text={touch ? `Decoy · ${note}` : note}
            limit={300}
            className={touch ? 'text-danger' : 'text-muted'}
          />
        )}
        {full && event.type === 'request' && event.body && (
          <ServerText text={event.body} limit={400} className="basis-full font-mono text-muted" />
        )}
      </span>
    </li>
  );
}
