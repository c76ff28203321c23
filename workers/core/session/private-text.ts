import type { Hide } from '../http/link-secrets.ts';

const EMAIL = /(?<![\p{L}\p{N}_.+-])[\p{L}\p{N}_.+-]+(?:@|%40)[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;
/** `logo@2x.png` and `package@1.2.3` only look like addresses. */
const NOT_A_MAILBOX = /\.(?:png|jpe?g|webp|gif|svg|avif|\d+)$/i;
const PHONE = /(?<![\w+])\+\d{8,15}\b/g;

export function hideContactDetails(text: string, hide: Hide): string {
  const mayHaveEmail = text.includes('@') || text.includes('%40');
  const masked = mayHaveEmail
    ? text.replace(EMAIL, (found) => (NOT_A_MAILBOX.test(found) ? found : hide(found)))
    : text;
  return masked.replace(PHONE, (found) => hide(found));
}
