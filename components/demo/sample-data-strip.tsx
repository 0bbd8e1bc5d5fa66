import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';

/** The label that every page of the demo carries. */
export function SampleDataStrip({ children }: { children?: ReactNode }): ReactNode {
  return (
    <aside
      aria-label="Demo"
      className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 border-b bg-accent-soft px-4 py-1.5 text-[13px] lg:px-8"
    >
      <p className="flex flex-1 items-center gap-2 whitespace-nowrap">
        <FlaskConical aria-hidden className="size-4 shrink-0 text-accent" />
        <strong className="font-semibold">Sample data</strong>
        <span className="max-md:hidden">These servers and people are examples. The audits are real.</span>
      </p>
      <div className="contents print:hidden">{children}</div>
    </aside>
  );
}
