'use client';

import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { fetchFile } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import type { Columns } from '@/lib/sheets/csv';
import { INCOMPLETE } from '@/lib/sheets/limits';
import { saveFile } from '@/components/api/save-file';
import type { Exportable } from './use-list';

const LAST_ROW_BYTES = 200;

function CsvButton({ isEmpty, read }: { isEmpty: boolean; read: () => Promise<File> }): ReactNode {
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      const file = await read();
      saveFile(file);
      const lastRow = (await file.slice(-LAST_ROW_BYTES).text()).split('\r\n').at(-2)?.replaceAll('"', '');
      if (lastRow?.startsWith(INCOMPLETE)) toast.warning(lastRow, { duration: Infinity, closeButton: true });
    },
    onError: ({ message }) => toast.error(`Nothing was exported. ${message}`),
  });
  return (
    <Button
      variant="ghost"
      className="max-sm:px-2"
      pending={isPending}
      disabledReason={isEmpty && 'There is nothing to export.'}
      onClick={() => mutate()}
    >
      {!isPending && <Download aria-hidden />}
      <span>
        <span className="max-sm:sr-only">Export </span>CSV
      </span>
    </Button>
  );
}

/** Exports every page of a list from `useList`. */
export function ExportButton({ list }: { list: Exportable }): ReactNode {
  return <CsvButton isEmpty={list.data?.items.length === 0} read={() => fetchFile(list.csvUrl)} />;
}

interface ExportRowsProps<Row> {
  name: string;
  columns: Columns<Row>;
  rows: readonly Row[];
}

/** Exports a list that arrives whole and is filtered in the page. */
export function ExportRowsButton<Row>({ name, columns, rows }: ExportRowsProps<Row>): ReactNode {
  async function read(): Promise<File> {
    const { CSV_TYPE, csvFilename, csvHeading, csvRows } = await import('@/lib/sheets/csv');
    return new File([csvHeading(columns), csvRows(columns, rows)], csvFilename(name), { type: CSV_TYPE });
  }
  return <CsvButton isEmpty={rows.length === 0} read={read} />;
}

/** A list's filters, with its export at their end. */
export function ListToolbar({ list, children }: { list: Exportable; children?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-end gap-2">
      <div className="flex min-w-0 flex-1 basis-64 flex-wrap items-center gap-2 max-sm:contents">{children}</div>
      <div className="ml-auto">
        <ExportButton list={list} />
      </div>
    </div>
  );
}
