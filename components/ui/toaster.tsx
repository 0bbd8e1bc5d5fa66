'use client';

import { useTheme } from 'next-themes';
import type { ReactNode } from 'react';
import { Toaster as Sonner } from 'sonner';

export function Toaster(): ReactNode {
  const { resolvedTheme } = useTheme();
  return (
    <Sonner
      // Bars of buttons stick to the bottom, and a toast under the pointer stays for as long as the pointer does.
      position="top-center"
      theme={resolvedTheme === 'dark' ? 'dark' : 'light'}
      toastOptions={{ className: 'pointer-events-auto font-sans wrap-anywhere border-line! bg-surface! text-fg!' }}
    />
  );
}
