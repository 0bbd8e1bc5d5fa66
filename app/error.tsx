'use client';

import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { DeadEnd } from '@/components/shell/dead-end';
import { Button } from '@/components/ui/button';

export default function PageFailed({ error }: { error: Error & { digest?: string } }): ReactNode {
  const whereToLook = error.digest
    ? `Gatehouse’s log has the cause under ${error.digest}`
    : 'the browser’s console has the cause';
  return (
    <DeadEnd
      icon={CircleAlert}
      title="This page could not be shown"
      description={`Try again. If it keeps failing, ${whereToLook}.`}
      action={
        <Button variant="primary" onClick={() => window.location.reload()}>
          Try again
        </Button>
      }
    />
  );
}
