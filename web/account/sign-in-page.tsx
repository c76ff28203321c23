import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { ApiError } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { me, refreshMe } from '../lib/me.ts';
import { href, navigate } from '../lib/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { toast } from '../ui/toast.tsx';
import { AccountPage } from './account-page.tsx';
import { auth, MIN_PASSWORD, useNext } from './auth.ts';

/** What a mailed link or GitHub can send a person back with. */
const RETURN_ERRORS = new Map([
  ['access_denied', 'GitHub was not allowed to sign you in.'],
  ['account_not_linked', 'An account with that address already has a password. Sign in with it.'],
  ['token_expired', 'That link has expired. Sign in, and we will send a new one.'],
  ['invalid_token', 'That link is not valid. Sign in, and we will send a new one.'],
]);

function GitHubButton({ next }: { next: string }): VNode {
  const leave = useAction(async () => {
    const { url } = await auth<{ url: string }>('sign-in/social', { provider: 'github', callbackURL: next });
    location.assign(url);
  });
  return (
    <>
      <Button busy={leave.busy} onClick={() => leave.run()}>
        Continue with GitHub
      </Button>
      <ErrorNotice error={leave.error} />
    </>
  );
}

function Credentials({ isNew }: { isNew: boolean }): VNode {
  const next = useNext();
  const [person, setPerson] = useDraft('account', { name: '', email: '' }, { secret: true });
  const [password, setPassword] = useState('');
  const [mailed, setMailed] = useState(false);
  const bind = (name: keyof typeof person): { value: string; onValue: (value: string) => void } => ({
    value: person[name],
    onValue: (value) => setPerson((last) => ({ ...last, [name]: value })),
  });

  const submit = useAction(async () => {
    // The link in a mail comes back to this page, which can explain one that has expired.
    const body = { ...person, password, callbackURL: href('/sign-in', { next }) };
    await auth(isNew ? 'sign-up/email' : 'sign-in/email', body).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === 'EMAIL_NOT_VERIFIED')) throw error;
    });
    const before = me().workspace.id;
    const { guest, sign_in, workspace, workspaces } = await refreshMe();
    setMailed(guest && sign_in.mail);
    if (workspace.id === before && workspaces.length > 1)
      toast('What you did as a guest is kept in this workspace. Your others are in its menu.');
  });

  if (mailed) {
    return (
      <Notice>
        <p role="status">
          Open the link that we sent to <strong>{person.email}</strong> to confirm the address. It works for an hour.
        </p>
      </Notice>
    );
  }
  return (
    <Form onSubmit={submit.run}>
      {isNew && <TextField label="Name" required maxLength={100} autocomplete="name" {...bind('name')} />}
      <TextField label="Email" type="email" required autocomplete="email" {...bind('email')} />
      <TextField
        label="Password"
        type="password"
        required
        minLength={isNew ? MIN_PASSWORD : undefined}
        autocomplete={isNew ? 'new-password' : 'current-password'}
        hint={isNew && `At least ${MIN_PASSWORD} characters.`}
        value={password}
        onValue={setPassword}
      />
      <ErrorNotice error={submit.error} />
      <div class="row">
        <Button type="submit" variant="primary" busy={submit.busy}>
          {isNew ? 'Create account' : 'Sign in'}
        </Button>
        {me().sign_in.github && <GitHubButton next={next} />}
      </div>
      {!isNew && me().sign_in.mail && <a href="/reset-password">Forgot your password?</a>}
    </Form>
  );
}

/** Both signing in and signing up, by the path. */
export function SignInPage(): VNode {
  const { path, query } = useLocation();
  const isNew = path === '/sign-up';
  const next = useNext();
  const signedIn = me().user !== null;
  useLayoutEffect(() => {
    if (signedIn) navigate(next, { replace: true });
  }, [signedIn]);

  const aside = isNew ? (
    <>
      Already have an account? <a href={href('/sign-in', { next })}>Sign in</a>
    </>
  ) : (
    <>
      New here? <a href={href('/sign-up', { next })}>Create an account</a>
    </>
  );
  const lead = isNew
    ? 'Your sessions so far come with you. An account adds API tokens, monitors and a workspace to share.'
    : undefined;
  return (
    <AccountPage title={isNew ? 'Create an account' : 'Sign in'} lead={lead} aside={aside}>
      {query.error && (
        <Notice tone="fail">
          {RETURN_ERRORS.get(query.error.toLowerCase()) ?? 'Signing in did not work. Try again.'}
        </Notice>
      )}
      <Credentials key={path} isNew={isNew} />
    </AccountPage>
  );
}
