import type { ReactNode } from 'react';
import { IMPORT_TEMPLATE } from '@/lib/audit/import/sheet/template';

export function TemplateLink(): ReactNode {
  return (
    <p className="text-xs text-muted">
      Is your inventory a spreadsheet? Save it as CSV, paste its cells with their headings, or{' '}
      <a
        className="link"
        download="gatehouse-template.csv"
        href={`data:text/csv,${encodeURIComponent(IMPORT_TEMPLATE)}`}
      >
        download a template
      </a>
      .
    </p>
  );
}
