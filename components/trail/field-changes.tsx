import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { valueText } from './field-text';

const GRID = 'grid gap-x-4 px-3 py-1.5 sm:grid-cols-3';

export function FieldChanges({
  changes,
}: {
  changes: readonly { field: string; before?: unknown; after?: unknown }[];
}): ReactNode {
  return (
    <table aria-label="Changes" className="block rounded-md border bg-surface text-left text-[13px]">
      <thead className="block border-b text-xs text-muted max-sm:sr-only">
        <tr className={GRID}>
          {['What', 'Before', 'After'].map((heading) => (
            <th key={heading} scope="col" className="font-medium">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="block divide-y">
        {changes.map(({ field, before, after }) => (
          <tr key={field} className={GRID}>
            <th scope="row" className="min-w-0 font-medium">
              <ServerText text={field} />
            </th>
            <td className="min-w-0 text-muted max-sm:before:content-['Was:_']">
              <ServerText text={valueText(before)} />
            </td>
            <td className="min-w-0 max-sm:before:content-['Now:_']">
              <ServerText text={valueText(after)} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
