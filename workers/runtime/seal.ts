import { gcm } from '@noble/ciphers/aes.js';
import { hkdf } from '@noble/hashes/hkdf.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { ExpiringCache } from '../core/cache.ts';
import { type SettingsText, settingsOf } from './settings.ts';

const FORMAT = 'v1';
const IV_BYTES = 12;
const encoder = new TextEncoder();
const derived = new ExpiringCache<Uint8Array<ArrayBuffer>>({ lifeMs: Number.POSITIVE_INFINITY, capacity: 1000 });

/** Bytes that only this deployment can make, different for each purpose. */
export function deriveSecret(source: SettingsText, purpose: string): Uint8Array<ArrayBuffer> {
  const secret = settingsOf(source).CARTWRIGHT_SECRET;
  const name = `${purpose}\n${secret}`;
  return (
    derived.get(name) ?? derived.set(name, hkdf(sha256, encoder.encode(secret), undefined, encoder.encode(purpose), 32))
  );
}

/** Not Web Crypto, since a Durable Object's writes commit together only while nothing is awaited between them. */
function cipherFor(source: SettingsText, purpose: string, iv: Uint8Array): ReturnType<typeof gcm> {
  return gcm(deriveSecret(source, `seal:${purpose}`), iv);
}

function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
}

/** Encrypts text for storage. Put the owner's id in `purpose`, so that a value copied to another row will not open. */
export function seal(source: SettingsText, purpose: string, text: string): string {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const sealed = cipherFor(source, purpose, iv).encrypt(encoder.encode(text));
  return [FORMAT, toBase64Url(iv), toBase64Url(sealed)].join('.');
}

/** Undefined when the value was altered, or sealed for another purpose or under another secret. */
export function unseal(source: SettingsText, purpose: string, value: string): string | undefined {
  const [format, iv, sealed] = value.split('.');
  if (format !== FORMAT || !iv || !sealed) return undefined;
  try {
    const bytes = cipherFor(source, purpose, fromBase64Url(iv)).decrypt(fromBase64Url(sealed));
    return new TextDecoder().decode(bytes);
  } catch {
    return undefined;
  }
}
