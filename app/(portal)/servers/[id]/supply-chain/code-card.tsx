import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { GrowingList } from '@/components/lists/growing-list';
import { ImportScanButton } from '@/components/servers/import-scan-button';
import { CodePath, placeText } from '@/components/text/code-path';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import { sinkTrait, type Code, type CodeTraits, type Flow, type Sink, type SinkKind } from '@/lib/audit/model/code';

const KINDS: Record<SinkKind, string> = {
  shell: 'Shell',
  program: 'Program',
  option: 'Program option',
  eval: 'Eval',
  import: 'Import',
  deserialize: 'Deserialization',
  path: 'File path',
  url: 'Outbound URL',
  sql: 'SQL',
  prototype: 'Prototype',
};

function FlowLine({ flow: { kind, api, tool, argument, checked, path } }: { flow: Flow }): ReactNode {
  const from = `${tool ?? 'a tool'}${argument ? `(${argument})` : ''}`;
  return (
    <Disclosure
      summary={
        <>
          <Badge>{KINDS[kind]}</Badge>
          <ServerText mono text={`${from} → ${api}`} limit={200} />
          {checked && <span className="text-muted">checked on the way</span>}
        </>
      }
    >
      <CodePath flow places={path} />
    </Disclosure>
  );
}

function SinkLine({ sink: { kind, api, runs, place }, isNew }: { sink: Sink; isNew: boolean }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-[13px]">
      <Badge>{KINDS[kind]}</Badge>
      <ServerText mono text={runs ? `${api}: ${runs}` : api} limit={160} />
      {isNew && <Badge tone="warning">New since approval</Badge>}
      <ServerText mono text={placeText(place)} limit={120} className="ml-auto text-muted" />
    </div>
  );
}

function Group({ title, open, children }: { title: string; open?: boolean; children: ReactNode }): ReactNode {
  return (
    <Disclosure defaultOpen={open} className="px-4 py-3" summary={<span className="font-medium">{title}</span>}>
      <div className="rounded-md border">{children}</div>
    </Disclosure>
  );
}

export function CodeCard({ code, approved }: { code: Code; approved: CodeTraits | undefined }): ReactNode {
  const { analysed, unanalysed, handlers, flows, sinks, exposures, cutShort } = code;
  const files = Object.entries(analysed).map(([language, count]) => countOf(count, `${language} file`));
  const known = approved && new Set(approved.sinks);
  const isNew = (sink: Sink): boolean => known?.has(sinkTrait(sink)) === false;
  const followed =
    handlers > 0
      ? `${countOf(handlers, 'tool handler')} followed.`
      : 'No tool handler was recognised, so no argument was followed.';
  const left = unanalysed.reduce((sum, { count }) => sum + count, 0);
  return (
    <Card
      flush
      title="Source code"
      description={`Analysed ${files.join(', ') || 'no file'}. ${followed} ${cutShort ?? ''}`}
      actions={<ImportScanButton />}
    >
      <div className="divide-y">
        {flows.length > 0 && (
          <Group open={flows.length <= 10} title={`${countOf(flows.length, 'path')} from an argument to a sink`}>
            <GrowingList label="Paths" items={flows} render={(flow) => <FlowLine flow={flow} />} />
          </Group>
        )}
        {exposures.length > 0 && (
          <Group title={countOf(exposures.length, 'network exposure')}>
            <GrowingList
              label="Exposures"
              items={exposures}
              render={({ kind, place }) => (
                <CodePath
                  places={[{ ...place, note: kind === 'cors' ? 'Allows any origin' : 'Listens on all interfaces' }]}
                />
              )}
            />
          </Group>
        )}
        {sinks.length > 0 ? (
          <Group open={sinks.some(isNew)} title={`Inventory of ${countOf(sinks.length, 'sink')}`}>
            <GrowingList label="Sinks" items={sinks} render={(sink) => <SinkLine sink={sink} isNew={isNew(sink)} />} />
          </Group>
        ) : (
          <p className="px-4 py-3 text-[13px] text-muted">No sink in the files that were analysed.</p>
        )}
        {left > 0 && (
          <Group open={unanalysed.some(({ matters }) => matters)} title={`${countOf(left, 'file')} not analysed`}>
            <GrowingList
              label="Not analysed"
              items={unanalysed}
              render={({ reason, count, files: some }) => (
                <>
                  <ServerText text={`${reason} (${count})`} className="block" />
                  <ServerText mono text={some.join(', ')} limit={300} className="block text-muted" />
                </>
              )}
            />
          </Group>
        )}
      </div>
    </Card>
  );
}
