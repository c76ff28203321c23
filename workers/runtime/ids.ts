let lastTime = 0;
let sequence = 0;

export function toHex(bytes: ArrayBuffer | Uint8Array): string {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** An unguessable string, for tokens and public links. */
export function randomSecret(bytes = 20): string {
  return toHex(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** Ids sort by age, so that the id alone is a list's order and its cursor. */
export function newId(prefix: string): string {
  const time = Math.max(Date.now(), lastTime);
  sequence = time === lastTime ? sequence + 1 : 0;
  lastTime = time;
  return `${prefix}_${time.toString(36).padStart(9, '0')}${sequence.toString(36).padStart(3, '0')}${randomSecret(8)}`;
}

export async function sha256(text: string): Promise<string> {
  return toHex(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text)));
}
