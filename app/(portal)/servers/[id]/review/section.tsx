import type { ReactNode } from 'react';

/** A part of the page that the summary links to. It takes focus, so that the keyboard goes on from there. */
export function Section({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <div id={id} tabIndex={-1} className="space-y-5 outline-none empty:hidden">
      {children}
    </div>
  );
}
