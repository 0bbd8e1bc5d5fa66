import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { CopyButton } from '@/components/ui/copy-button';
import { ServerText } from './server-text';

export function JsonBlock({ value, className }: { value: unknown; className?: string }): ReactNode {
  const text = JSON.stringify(value ?? null, null, 2);
  return (
    <div className={cn('relative min-w-0 rounded-md border bg-canvas p-3 pr-9 font-mono text-xs/5', className)}>
      <ServerText text={text} limit={2000} className="block" />
      <span className="absolute top-1.5 right-1.5">
        <CopyButton value={text} label="Copy JSON" />
      </span>
    </div>
  );
}
