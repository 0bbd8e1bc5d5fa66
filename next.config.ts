import type { NextConfig } from 'next';

const SECURITY_HEADERS = {
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // One-time links carry their token in the address.
  'Referrer-Policy': 'same-origin',
  'Permissions-Policy': 'camera=(), microphone=(), geolocation=(), payment=(), usb=()',
};

/** For what proxy.ts does not see, none of which is a page. */
const NOTHING_RUNS = {
  key: 'Content-Security-Policy',
  value: "default-src 'none'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
};

process.env.NEXT_TELEMETRY_DISABLED = '1';

const config: NextConfig = {
  distDir: process.env.GATEHOUSE_BUILD_DIR || '.next',
  poweredByHeader: false,
  agentRules: false,
  // Otherwise 127.0.0.1 becomes localhost on the way in, and sign-in fails its CSRF check.
  skipProxyUrlNormalize: true,
  serverExternalPackages: ['@cyclonedx/cyclonedx-library', 'bullmq', 'ioredis', 'nodemailer', 'pg', 'pino', 'undici'],
  // In development Next prints each address, and these carry an authorization code.
  logging: { incomingRequests: { ignore: [/\/api\/(oauth|sso)\/callback/] } },
  images: { unoptimized: true },
  // A lockfile in a folder above the checkout would otherwise move the project's root there.
  turbopack: { root: process.cwd() },
  // `npm test` checks types. Next rewrites the tsconfig it is given unless that one extends another.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.next.json' },
  experimental: {
    agentUpgrade: false,
    authInterrupts: true,
    proxyClientMaxBodySize: '30mb',
    // Each slows a build. Nothing reads its maps, and a CI checkout is built only once.
    turbopackSourceMaps: process.env.NODE_ENV !== 'production',
    turbopackFileSystemCacheForBuild: !process.env.CI,
  },
  headers: async () => [
    { source: '/:path*', headers: Object.entries(SECURITY_HEADERS).map(([key, value]) => ({ key, value })) },
    ...['/api/v1/:path+', '/_next/static/:path+'].map((source) => ({ source, headers: [NOTHING_RUNS] })),
  ],
};

export default config;
