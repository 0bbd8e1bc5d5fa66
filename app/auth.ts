import NextAuth, { CredentialsSignin } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import type { Actor } from '@/lib/access/permissions';
import { actorOfSession, endSession, SESSION_LIFETIME, signIn as startSession } from '@/lib/access/sessions';
import { admit } from '@/lib/access/sso/admit';
import { completeSso } from '@/lib/access/sso/code-flow';
import { isSsoRefused } from '@/lib/access/sso/refusals';
import { config } from '@/lib/platform/config';
import { derivedSecrets } from '@/lib/platform/encryption';
import { isAppError } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';

declare module 'next-auth' {
  interface Session {
    actor: Actor;
  }
}

/** `code` is "throttled", "unauthenticated" or a refusal of single sign-on; `reason` is for the person. */
export class SignInRefused extends CredentialsSignin {
  constructor(
    override readonly code: string,
    readonly reason: string,
  ) {
    super();
  }
}

// The cookie only names a session row, which is looked up on every request so that revoking it works at once.
export const { handlers, auth, signIn, signOut } = NextAuth(() => ({
  // The first signs, and those of previous keys keep people signed in through a rotation.
  secret: derivedSecrets('session-cookie'),
  // proxy.ts has checked the Host header.
  trustHost: true,
  useSecureCookies: config().publicUrl.startsWith('https:'),
  session: { strategy: 'jwt', maxAge: SESSION_LIFETIME / 1000 },
  pages: { signIn: '/sign-in', error: '/sign-in' },
  providers: [
    Credentials({
      credentials: { email: {}, password: {} },
      async authorize({ email, password }, request) {
        const userAgent = request.headers.get('user-agent') ?? '';
        try {
          return { id: await startSession({ email: String(email), password: String(password), userAgent }) };
        } catch (error) {
          throw isAppError(error) ? new SignInRefused(error.code, error.message) : error;
        }
      },
    }),
    // Auth.js only sets the cookie here: the flow is in lib/access/sso, where it needs no Next.
    Credentials({
      id: 'sso',
      credentials: { query: {}, attempt: {} },
      async authorize({ query, attempt }, request) {
        try {
          const profile = await completeSso(new URLSearchParams(String(query)), String(attempt));
          return { id: await admit(profile, request.headers.get('user-agent') ?? '') };
        } catch (error) {
          throw isSsoRefused(error) ? new SignInRefused(error.refusal, error.message) : error;
        }
      },
    }),
  ],
  callbacks: {
    async jwt({ token }) {
      const actor = token.sub ? await actorOfSession(token.sub) : null;
      return actor && { sub: token.sub, actor };
    },
    session: ({ session, token }) => ({ expires: session.expires, actor: token.actor as Actor }),
  },
  events: {
    async signOut(message) {
      const sessionId = 'token' in message ? message.token?.sub : undefined;
      const actor = sessionId && (await actorOfSession(sessionId));
      if (actor) await endSession(actor, sessionId);
    },
  },
  logger: {
    error(error) {
      // A wrong password, or a cookie from another installation, is no fault.
      const expected = 'type' in error && ['CredentialsSignin', 'JWTSessionError'].includes(String(error.type));
      if (!expected) log.error({ err: error }, 'Sign-in failed');
    },
  },
}));

export async function signedInActor(): Promise<Actor | null> {
  return (await auth())?.actor ?? null;
}
