import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export interface Decoded {
  /** A byte order mark is kept, as U+FEFF, for `parseJson` to report. */
  text: string;
  /** Set unless the bytes were valid UTF-8. Invalid sequences become U+FFFD. */
  flaw?: 'UTF-16' | 'invalid UTF-8';
}

/** The Encoding Standard's `decode`: UTF-8, unless a byte order mark says otherwise. */
export function decodeBytes(bytes: Uint8Array): Decoded {
  const marked = getBOMEncoding(bytes);
  const text = (marked ? '\ufeff' : '') + legacyHookDecode(bytes, 'utf-8');
  if (marked && marked !== 'utf-8') return { text, flaw: 'UTF-16' };
  return text.includes('\ufffd') && !encodesTo(text, bytes) ? { text, flaw: 'invalid UTF-8' } : { text };
}

/** A store may send U+FFFD itself. Only then does the text give the same bytes back. */
function encodesTo(text: string, bytes: Uint8Array): boolean {
  const encoded = new TextEncoder().encode(text);
  return encoded.length === bytes.length && encoded.every((byte, index) => byte === bytes[index]);
}
