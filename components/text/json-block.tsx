import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/copy-button';
import { ServerText } from './server-text';

export function JsonBlock({ value }: { value: unknown }): ReactNode {
  const text = JSON.stringify(value ?? null, null, 2);
  return (
    <div className="relative min-w-0 rounded-md border bg-canvas p-3 pr-9 font-mono text-xs/5">
      <ServerText text={text} limit={2000} className="block" />
      <span className="absolute top-1.5 right-1.5">
        <CopyButton value={text} label="Copy JSON" />
      </span>
    </div>
  );
}
