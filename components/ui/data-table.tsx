'use client';

import type { MouseEvent, ReactNode } from 'react';
import { Checkbox } from './checkbox';
import { cn } from './cn';
import { Skeleton } from './skeleton';

export interface Column<Row> {
  key: string;
  header: ReactNode;
  cell: (row: Row) => ReactNode;
  align?: 'right';
  /** For the heading and every cell, such as a width or `max-md:hidden`. */
  className?: string;
}

interface DataTableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[] | undefined;
  rowKey: (row: Row) => string;
  onRowClick?: (row: Row) => void;
  activeKey?: string | null;
  selection?: { selected: readonly string[]; onChange: (keys: string[]) => void };
  loading?: boolean;
  skeletonRows?: number;
  empty?: ReactNode;
  /** No frame of its own, for use inside a flush Card. */
  bare?: boolean;
}

const CELL = 'px-3 first:pl-4 last:pr-4';

/** Not a click on a control, in a dialog that a cell opened, or one that ends a drag over text. */
function isRowClick({ target, currentTarget }: MouseEvent): boolean {
  return (
    target instanceof Element &&
    currentTarget.contains(target) &&
    !target.closest('a, button, input, label, select, summary') &&
    !window.getSelection()?.toString()
  );
}

export function DataTable<Row>({
  label,
  columns,
  rows = [],
  rowKey,
  onRowClick,
  activeKey,
  selection,
  loading,
  skeletonRows = 6,
  empty,
  bare,
}: DataTableProps<Row>): ReactNode {
  const keys = rows.map(rowKey);
  const selected = new Set(selection?.selected);
  const allSelected = keys.length > 0 && keys.every((key) => selected.has(key));
  const select = (changed: string[], checked: boolean): void =>
    selection?.onChange(
      checked ? [...new Set([...selected, ...changed])] : [...selected].filter((key) => !changed.includes(key)),
    );

  return (
    <div className={cn('min-w-0', !bare && 'overflow-hidden rounded-lg border bg-surface shadow-xs')}>
      <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2 max-lg:scroll-shades">
        <table aria-label={label} aria-busy={loading} className="w-full text-left text-[13px]">
          <thead className="border-b bg-canvas/60">
            <tr>
              {selection && (
                <th scope="col" className="w-8 pl-4">
                  <Checkbox
                    aria-label="Select all on this page"
                    checked={allSelected}
                    indeterminate={!allSelected && keys.some((key) => selected.has(key))}
                    onCheckedChange={(checked) => select(keys, checked)}
                  />
                </th>
              )}
              {columns.map((column) => (
                <th
                  key={column.key}
                  scope="col"
                  className={cn(
                    CELL,
                    column.align && 'text-right',
                    column.className,
                    'h-9 text-xs font-medium whitespace-nowrap text-muted',
                  )}
                >
                  {column.header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="divide-y">
            {rows.map((row, index) => {
              const key = rowKey(row);
              return (
                <tr
                  key={key}
                  tabIndex={onRowClick && 0}
                  aria-current={key === activeKey || undefined}
                  onClick={(event) => isRowClick(event) && onRowClick?.(row)}
                  onKeyDown={(event) => {
                    if (event.target !== event.currentTarget || !['Enter', ' '].includes(event.key)) return;
                    event.preventDefault();
                    onRowClick?.(row);
                  }}
                  className={cn(
                    '-outline-offset-2',
                    onRowClick && 'cursor-pointer',
                    key === activeKey || selected.has(key) ? 'bg-accent-soft' : onRowClick && 'hover:bg-subtle/70',
                  )}
                >
                  {selection && (
                    <td className="pl-4">
                      <Checkbox
                        aria-label={`Select row ${index + 1}`}
                        checked={selected.has(key)}
                        onCheckedChange={(checked) => select([key], checked)}
                      />
                    </td>
                  )}
                  {columns.map((column) => (
                    <td
                      key={column.key}
                      className={cn(
                        CELL,
                        'h-11 py-2 has-[.line-clamp-1]:min-w-36',
                        column.align && 'text-right',
                        column.className,
                      )}
                    >
                      {column.cell(row)}
                    </td>
                  ))}
                </tr>
              );
            })}
            {loading &&
              rows.length === 0 &&
              Array.from({ length: skeletonRows }, (_, index) => (
                <tr key={index}>
                  {selection && <td />}
                  {columns.map((column) => (
                    <td key={column.key} className={cn(CELL, 'h-11', column.className)}>
                      <Skeleton className="w-3/4" />
                    </td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
      {!loading && rows.length === 0 && empty}
    </div>
  );
}
