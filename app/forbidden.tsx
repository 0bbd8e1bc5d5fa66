import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { DeadEnd } from '@/components/shell/dead-end';

export default function Forbidden(): ReactNode {
  return (
    <DeadEnd
      icon={Lock}
      title="You do not have access to this page"
      description="Your role does not include it. Ask an admin if you need it."
    />
  );
}
