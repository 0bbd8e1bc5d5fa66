import { TriangleAlert } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { formatHours, SIGNALS, type SignalId } from '@/components/posture/signals';
import { SEVERITY_LOOKS } from '@/components/status/severity-badge';
import { cn } from '@/components/ui/cn';
import { SEVERITIES } from '@/lib/audit/model/severity';
import type { PostureReport, Signals } from '@/lib/posture/schemas';

interface ReportTableProps {
  title: string;
  note: string;
  /** Over the columns after the first: what time their figures are of, and their headings. */
  groups: [when: string, headings: string[]][];
  first: string;
  /** Whether it may run over several pages. */
  long?: boolean;
  children: ReactNode[];
}

const NO_DATA = <span className="text-muted">No data</span>;
const count = (value: number): string => value.toLocaleString('en');

function ReportTable({ title, note, groups, first, long, children }: ReportTableProps): ReactNode {
  const id = useId();
  return (
    <div className={cn('space-y-2', !long && 'break-inside-avoid')}>
      <div className="break-inside-avoid break-after-avoid">
        <h2 id={id} className="text-base font-semibold">
          {title}
        </h2>
        <p className="text-xs text-muted">{note}</p>
      </div>
      <section
        aria-labelledby={id}
        tabIndex={0}
        className="relative overflow-x-auto rounded-lg border bg-surface print:overflow-visible print:rounded-none print:border-0"
      >
        <table className="w-full min-w-2xl text-right text-[13px] tabular-nums print:min-w-0 print:text-[11px] [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5 print:[&_:is(td,th)]:px-1.5 print:[&_:is(td,th)]:py-1 [&_td]:whitespace-nowrap">
          <thead className="border-b border-line-strong text-xs text-muted print:text-[10px] [&_th]:font-medium">
            <tr>
              <th scope="col" rowSpan={2} className="w-1/3 text-left align-bottom">
                {first}
              </th>
              {groups.map(([when, headings]) => (
                <th key={when} scope="colgroup" colSpan={headings.length} className="border-l bg-subtle text-center">
                  {when}
                </th>
              ))}
            </tr>
            <tr>
              {groups
                .flatMap(([, headings]) => headings)
                .map((heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ))}
            </tr>
          </thead>
          <tbody className="divide-y [&_th]:text-left [&_th]:font-medium [&_th]:wrap-anywhere [&_tr]:break-inside-avoid">
            {children}
          </tbody>
        </table>
        {children.length === 0 && (
          <p className="p-6 text-center text-[13px] text-muted">No server is on record for this period.</p>
        )}
      </section>
    </div>
  );
}

/** A mark as well as a colour, for printers that have none. */
function SignalCell({ signal, signals }: { signal: SignalId; signals: Signals }): ReactNode {
  const { value, met } = signals[signal];
  return (
    <td className={cn(met === false && 'font-semibold text-danger')}>
      {met === false && <TriangleAlert role="img" aria-label="Off target:" className="mr-1 mb-0.5 inline size-3" />}
      {value === null ? NO_DATA : SIGNALS[signal].format(value)}
    </td>
  );
}

interface SignalsTableProps extends Pick<ReportTableProps, 'title' | 'note' | 'first'> {
  when: string;
  rows: (Signals & { key: string; name: string })[];
}

export function SignalsTable({ when, rows, ...table }: SignalsTableProps): ReactNode {
  return (
    <ReportTable
      {...table}
      long={rows.length > 12}
      groups={[
        [when, ['Servers', 'Pass rate', 'Coverage', 'Critical open']],
        ['Over the period', ['Repairs', 'MTTR']],
      ]}
    >
      {rows.map((row) => (
        <tr key={row.key}>
          <th scope="row">
            <bdi>{row.name}</bdi>
          </th>
          <td>{count(row.coverage.servers)}</td>
          <SignalCell signal="passRate" signals={row} />
          <SignalCell signal="coverage" signals={row} />
          <SignalCell signal="criticalOpen" signals={row} />
          <td>{count(row.mttrHours.repairs)}</td>
          <SignalCell signal="mttrHours" signals={row} />
        </tr>
      ))}
    </ReportTable>
  );
}

export function OwaspTable({ rows, today }: { rows: PostureReport['byOwasp']; today: string }): ReactNode {
  const headings = [...SEVERITIES.map((severity) => SEVERITY_LOOKS[severity].label), 'Servers'];
  return (
    <ReportTable
      title="By OWASP MCP Top 10 category"
      note="Open findings are today’s, whatever the period. A finding counts under each category of its rule, so the rows can add up to more than the total."
      first="Category"
      groups={[
        [`Open today, ${today}`, headings],
        ['Over the period', ['Repairs', 'MTTR']],
      ]}
    >
      {rows.map(({ id, name, checked, openNow, serversNow, repairs, mttrHours }) => (
        <tr key={name}>
          <th scope="row">
            <span className="font-normal text-muted">{id?.split(':')[0]}</span> {name}
          </th>
          {openNow ? (
            [...SEVERITIES.map((severity) => openNow[severity]), serversNow].map((value, column) => (
              <td
                key={headings[column]}
                className={value === 0 ? 'text-muted' : column === 0 ? 'font-semibold text-danger' : undefined}
              >
                {count(value)}
              </td>
            ))
          ) : (
            <td colSpan={headings.length + (checked ? 0 : 2)} className="text-center text-muted">
              {checked ? 'No data' : 'No rule reports under this category'}
            </td>
          )}
          {checked && <td>{count(repairs)}</td>}
          {checked && <td>{mttrHours === null ? NO_DATA : formatHours(mttrHours)}</td>}
        </tr>
      ))}
    </ReportTable>
  );
}
