'use client';

import { useTheme } from 'next-themes';
import type { ReactNode } from 'react';
import { Toaster as Sonner } from 'sonner';

export function Toaster(): ReactNode {
  const { resolvedTheme } = useTheme();
  return (
    <Sonner
      theme={resolvedTheme === 'dark' ? 'dark' : 'light'}
      toastOptions={{ className: 'font-sans wrap-anywhere border-line! bg-surface! text-fg!' }}
    />
  );
}
