import { type SettingsText, settingsOf } from './settings.ts';

const FORMAT = 'v1';
const IV_BYTES = 12;
const encoder = new TextEncoder();

/** Bytes that only this deployment can make, different for each purpose. */
export async function deriveSecret(source: SettingsText, purpose: string): Promise<Uint8Array<ArrayBuffer>> {
  const secret = encoder.encode(settingsOf(source).CARTWRIGHT_SECRET);
  const root = await crypto.subtle.importKey('raw', secret, 'HKDF', false, ['deriveBits']);
  const parameters = { name: 'HKDF', hash: 'SHA-256', salt: new Uint8Array(), info: encoder.encode(purpose) };
  return new Uint8Array(await crypto.subtle.deriveBits(parameters, root, 256));
}

async function keyFor(source: SettingsText, purpose: string): Promise<CryptoKey> {
  const bytes = await deriveSecret(source, `seal:${purpose}`);
  return crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, ['encrypt', 'decrypt']);
}

function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
}

/** Encrypts text for storage. Put the owner's id in `purpose`, so that a value copied to another row will not open. */
export async function seal(source: SettingsText, purpose: string, text: string): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const sealed = await crypto.subtle.encrypt(
    { name: 'AES-GCM', iv },
    await keyFor(source, purpose),
    encoder.encode(text),
  );
  return [FORMAT, toBase64Url(iv), toBase64Url(new Uint8Array(sealed))].join('.');
}

/** Undefined when the value was altered, or sealed for another purpose or under another secret. */
export async function unseal(source: SettingsText, purpose: string, value: string): Promise<string | undefined> {
  const [format, iv, sealed] = value.split('.');
  if (format !== FORMAT || !iv || !sealed) return undefined;
  const key = await keyFor(source, purpose);
  try {
    const bytes = await crypto.subtle.decrypt({ name: 'AES-GCM', iv: fromBase64Url(iv) }, key, fromBase64Url(sealed));
    return new TextDecoder().decode(bytes);
  } catch {
    return undefined;
  }
}
