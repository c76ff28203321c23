import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { type BetterAuthOptions, betterAuth } from 'better-auth/minimal';
import { openDatabase } from '../db/database.ts';
import { identities, signIns, users, verifications } from '../db/schema/people.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { toHex } from '../runtime/ids.ts';
import { logError } from '../runtime/log.ts';
import { deriveSecret } from '../runtime/seal.ts';
import { type Settings, settingsOf } from '../runtime/settings.ts';
import { canSendMail, sendMail } from './mail.ts';

/** Built for each request that needs it, since in workerd nothing with pending work may outlive its request. */
export async function createAuth(env: Bindings): Promise<ReturnType<typeof betterAuth<BetterAuthOptions>>> {
  const settings = settingsOf(env);
  const { CARTWRIGHT_GITHUB_CLIENT_ID: clientId, CARTWRIGHT_GITHUB_CLIENT_SECRET: clientSecret } = settings;
  const schema = { user: users, session: signIns, account: identities, verification: verifications };
  return betterAuth<BetterAuthOptions>({
    appName: 'Cartwright',
    baseURL: settings.CARTWRIGHT_ORIGIN,
    basePath: '/api/auth',
    secret: toHex(deriveSecret(env, 'accounts')),
    database: drizzleAdapter(openDatabase(env.DB), { provider: 'sqlite', schema }),
    ...passwordOptions(settings),
    socialProviders: clientId && clientSecret ? { github: { clientId, clientSecret } } : {},
    // Without a mail sender nobody's address is proven, so a matching address must not join two accounts.
    account: { encryptOAuthTokens: true, accountLinking: { enabled: false } },
    verification: { storeIdentifier: 'hashed' },
    // Thrown to us, since it would print a failed query whole, with the tokens among its parameters.
    onAPIError: { throw: true, errorURL: `${settings.CARTWRIGHT_ORIGIN}/sign-in` },
    // Its own limiter counts in one isolate's memory. The route counts with a binding instead.
    rateLimit: { enabled: false },
    advanced: { cookiePrefix: 'cartwright', ipAddress: { disableIpTracking: true } },
    telemetry: { enabled: false },
    logger: { level: 'error', log: (_level, message) => logError('sign_in_failed', message) },
  });
}

function passwordOptions(settings: Settings): Pick<BetterAuthOptions, 'emailAndPassword' | 'emailVerification'> {
  if (!canSendMail(settings)) return { emailAndPassword: { enabled: true } };
  const mailLink =
    (subject: string, purpose: string) =>
    ({ user, url }: { user: { email: string }; url: string }): Promise<void> =>
      sendMail(settings, {
        to: user.email,
        subject,
        text: `Open this link within an hour to ${purpose}:\n\n${url}\n\nIf you did not ask for this, ignore this message.`,
      });
  return {
    emailAndPassword: {
      enabled: true,
      requireEmailVerification: true,
      revokeSessionsOnPasswordReset: true,
      sendResetPassword: mailLink('Reset your Cartwright password', 'choose a new password'),
    },
    emailVerification: {
      sendOnSignUp: true,
      sendOnSignIn: true,
      autoSignInAfterVerification: true,
      sendVerificationEmail: mailLink('Confirm your address for Cartwright', 'confirm your address'),
    },
  };
}
