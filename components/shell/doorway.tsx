import type { ReactNode } from 'react';
import { Logo } from '@/components/ui/logo';

interface DoorwayProps {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}

/** The frame of the pages that a person sees before they are signed in. */
export function Doorway({ title, description, children }: DoorwayProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col justify-center gap-6 px-5 pt-8 pb-[12dvh]">
      <Logo className="self-center text-lg" />
      <div className="space-y-5 rounded-xl border bg-surface p-6 shadow-xs sm:p-8">
        <div>
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-[13px] wrap-anywhere text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
