import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { DeadEnd } from '@/components/shell/dead-end';

export default function NotFound(): ReactNode {
  return (
    <DeadEnd icon={SearchX} title="Page not found" description="Check the address. The link may have been cut short." />
  );
}
