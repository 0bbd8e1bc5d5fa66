import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';
import type { Metadata } from 'next';
import { headers } from 'next/headers';
import { connection } from 'next/server';
import type { ReactNode } from 'react';
import { isDemo } from '@/lib/demo/marker';
import { Providers } from './providers';

export async function generateMetadata(): Promise<Metadata> {
  // A build has no data folder to look in.
  await connection();
  const name = (await isDemo()) ? 'Gatehouse demo' : 'Gatehouse';
  return {
    title: { default: name, template: `%s · ${name}` },
    description: 'Audits third-party MCP servers, approves them in stages on evidence, and keeps checking.',
  };
}

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const nonce = (await headers()).get('x-gatehouse-nonce') ?? '';
  return (
    // The theme's class is set on this element before React hydrates.
    <html lang="en" suppressHydrationWarning>
      <body>
        <Providers nonce={nonce}>{children}</Providers>
      </body>
    </html>
  );
}
