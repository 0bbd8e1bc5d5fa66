import type { ReactNode } from 'react';
import { ServerFrame } from './server-frame';

export default async function Layout({
  params,
  children,
}: {
  params: Promise<{ id: string }>;
  children: ReactNode;
}): Promise<ReactNode> {
  const { id } = await params;
  return (
    <ServerFrame key={id} id={id}>
      {children}
    </ServerFrame>
  );
}
