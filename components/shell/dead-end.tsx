import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

interface DeadEndProps {
  icon: LucideIcon;
  title: string;
  description: string;
  action?: ReactNode;
}

export function DeadEnd({ icon, title, description, action }: DeadEndProps): ReactNode {
  return (
    <EmptyState
      icon={icon}
      className="py-[20dvh]"
      title={
        <span role="heading" aria-level={1} className="text-lg font-semibold tracking-tight">
          {title}
        </span>
      }
      description={description}
      action={
        <>
          {action}
          <Button asChild>
            <Link href="/">Go to the start page</Link>
          </Button>
        </>
      }
    />
  );
}
