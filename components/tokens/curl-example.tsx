'use client';

import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/copy-button';

/** Reads the page's address, so it is for views that appear once data has loaded. */
export function CurlExample({ token }: { token: string }): ReactNode {
  const command = `curl -H "Authorization: Bearer ${token}" \\\n  ${window.location.origin}/api/v1/servers`;
  return (
    <div className="flex items-start gap-2 rounded-md border bg-canvas p-3">
      <pre className="min-w-0 flex-1 font-mono text-xs/6 whitespace-pre-wrap wrap-anywhere">{command}</pre>
      <CopyButton value={command} label="Copy the command" />
    </div>
  );
}
