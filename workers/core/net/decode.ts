export interface Decoded {
  /** A byte order mark is kept, as U+FEFF, for `parseJson` to report. */
  text: string;
  /** Set unless the bytes were valid UTF-8. Invalid sequences become U+FFFD. */
  flaw?: 'UTF-16' | 'invalid UTF-8';
}

export function decodeBytes(bytes: Uint8Array): Decoded {
  const utf16 = utf16Order(bytes);
  if (utf16) return { text: new TextDecoder(utf16, { fatal: false, ignoreBOM: true }).decode(bytes), flaw: 'UTF-16' };
  try {
    return { text: new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return { text: new TextDecoder('utf-8', { fatal: false, ignoreBOM: true }).decode(bytes), flaw: 'invalid UTF-8' };
  }
}

/** JSON starts with ASCII, so without a byte order mark the place of the zero bytes gives the order away. */
function utf16Order(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)) return 'utf-16be';
  return undefined;
}
