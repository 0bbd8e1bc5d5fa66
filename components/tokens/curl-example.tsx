'use client';

import type { ReactNode } from 'react';
import { CopyBlock } from '@/components/ui/copy-block';

/** Reads the page's address, so it is for views that appear once data has loaded. */
export function CurlExample({ token }: { token: string }): ReactNode {
  const command = `curl -H "Authorization: Bearer ${token}" \\\n  ${window.location.origin}/api/v1/servers`;
  return <CopyBlock text={command} label="Copy the command" />;
}
