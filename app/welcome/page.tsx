import type { Metadata } from 'next';
import { connection } from 'next/server';
import type { ReactNode } from 'react';
import { SampleDataStrip } from '@/components/demo/sample-data-strip';
import { isDemo } from '@/lib/demo/marker';
import { WelcomeView } from './welcome-view';

export const metadata: Metadata = { title: 'Welcome' };

export default async function WelcomePage(): Promise<ReactNode> {
  await connection();
  return (
    <>
      {(await isDemo()) && <SampleDataStrip />}
      <WelcomeView />
    </>
  );
}
