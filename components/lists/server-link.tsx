import Link from 'next/link';
import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import type { Ref } from '@/lib/platform/fields';

export function ServerLink({ server, tab }: { server: Ref; tab?: string }): ReactNode {
  return (
    <Link
      href={`/servers/${server.id}${tab ? `/${tab}` : ''}`}
      prefetch={false}
      className="block w-fit max-w-full font-medium hover:underline"
    >
      <ServerText truncate text={server.name} />
    </Link>
  );
}
