import { toJson } from '../core/json-text.ts';
import { logError } from '../runtime/log.ts';
import type { Settings } from '../runtime/settings.ts';

const TIMEOUT_MS = 10_000;

export interface Mail {
  to: string;
  subject: string;
  text: string;
}

export function canSendMail(settings: Settings): boolean {
  return Boolean(settings.CARTWRIGHT_MAIL_URL && settings.CARTWRIGHT_MAIL_FROM);
}

/** Posts `{from, to, subject, text}` to the operator's mail service. A failure is logged, and tells the caller nothing. */
export async function sendMail(settings: Settings, mail: Mail): Promise<void> {
  const key = settings.CARTWRIGHT_MAIL_KEY;
  try {
    const response = await fetch(settings.CARTWRIGHT_MAIL_URL ?? '', {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: toJson({ from: settings.CARTWRIGHT_MAIL_FROM, ...mail }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The mail service answered ${response.status}.`);
  } catch (error) {
    logError('mail_not_sent', error);
  }
}
