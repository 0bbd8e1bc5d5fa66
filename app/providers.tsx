'use client';

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { setNonce } from 'get-nonce';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { Tooltip } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { ApiError } from '@/components/api/client';
import { Toaster } from '@/components/ui/toaster';
import { hasUnsavedEdits } from '@/components/ui/use-unsaved-guard';

const MAX_RETRIES = 2;
const SESSION_TOAST = 'session-ended';

function shouldRetry(failures: number, error: Error): boolean {
  const refused = 'status' in error && typeof error.status === 'number' && error.status < 500;
  return !refused && failures < MAX_RETRIES;
}

function signInIfSessionEnded(error: Error): void {
  const { pathname, search, hash } = window.location;
  // A spent one-time link is a 401 too, and its page explains that.
  if (!(error instanceof ApiError) || error.status !== 401 || ['/welcome', '/sign-in'].includes(pathname)) return;
  if (!hasUnsavedEdits())
    return window.location.assign(`/sign-in?next=${encodeURIComponent(pathname + search + hash)}`);
  toast.warning('Your session has ended', {
    id: SESSION_TOAST,
    description: 'Sign in again in a new tab, then save here. What you typed is kept.',
    duration: Infinity,
    action: { label: 'Sign in', onClick: () => window.open('/sign-in', '_blank', 'noopener') },
  });
}

function withdrawSessionWarning(): void {
  if (toast.getToasts().some(({ id }) => id === SESSION_TOAST)) toast.dismiss(SESSION_TOAST);
}

function createClient(): QueryClient {
  const session = { onError: signInIfSessionEnded, onSuccess: withdrawSessionWarning };
  return new QueryClient({
    queryCache: new QueryCache(session),
    mutationCache: new MutationCache(session),
    // Gatehouse often runs on this same machine, where it answers while the browser thinks itself offline.
    defaultOptions: { queries: { retry: shouldRetry, networkMode: 'always' }, mutations: { networkMode: 'always' } },
  });
}

export function Providers({ nonce: latest, children }: { nonce: string; children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  // A refresh brings a new nonce, but the document keeps the policy that it was loaded with.
  const [nonce] = useState(latest);
  // For the style with which dialogs and menus lock scrolling.
  useEffect(() => setNonce(nonce), [nonce]);
  return (
    <ThemeProvider nonce={nonce} attribute="class" disableTransitionOnChange>
      <QueryClientProvider client={client}>
        <NuqsAdapter>
          <Tooltip.Provider delayDuration={250}>{children}</Tooltip.Provider>
          <Toaster />
        </NuqsAdapter>
      </QueryClientProvider>
    </ThemeProvider>
  );
}
