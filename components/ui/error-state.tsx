import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { EmptyState } from './empty-state';

export function ErrorState({ message, onRetry }: { message: string; onRetry: () => unknown }): ReactNode {
  return (
    <div role="alert">
      <EmptyState
        icon={CircleAlert}
        tone="danger"
        title="This could not be loaded"
        description={message}
        action={<Button onClick={() => onRetry()}>Try again</Button>}
      />
    </div>
  );
}
