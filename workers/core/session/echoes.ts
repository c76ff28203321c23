const PREFIX_LENGTH = 3;
const MAX_LENGTH = 256;
/** A value this long is no ordinary word, so it counts even inside a longer one. */
const DISTINCT_LENGTH = 12;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const ENDS_IN_ESCAPE = /(?:%[0-9A-F]{2}|\\[nrt])$/i;
/** Scripts written without spaces have no word edges to look for. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function standsAlone(text: string, start: number, value: string): boolean {
  if (value.length >= DISTINCT_LENGTH || UNSPACED.test(value)) return true;
  const before = text.charAt(start - 1);
  const after = text.charAt(start + value.length);
  // The postcode 2026 is not the start of a date.
  if (/^\d+$/.test(value) && (before === '-' || after === '-')) return false;
  const opens = !WORD_CHARACTER.test(before) || ENDS_IN_ESCAPE.test(text.slice(Math.max(0, start - 3), start));
  return opens && !WORD_CHARACTER.test(after);
}

/** Finds any of many known values in text, in one pass whose cost does not grow with their number. */
export class Echoes {
  readonly #values = new Set<string>();
  /** The lengths worth trying at a position, by the characters there, longest first. */
  readonly #lengths = new Map<string, number[]>();

  add(value: string): void {
    for (const form of [value, encodeURI(value.replace(/\p{Cs}/gu, '')), JSON.stringify(value).slice(1, -1)]) {
      if (form.length >= PREFIX_LENGTH) this.#addForm(form.slice(0, MAX_LENGTH));
    }
  }

  replace(text: string, mask: string): string {
    let masked = '';
    let copied = 0;
    for (let at = 0; this.#values.size > 0 && at <= text.length - PREFIX_LENGTH; at++) {
      const length = this.#matchAt(text, at);
      if (!length) continue;
      masked += text.slice(copied, at) + mask;
      copied = at + length;
      at = copied - 1;
    }
    return masked + text.slice(copied);
  }

  #addForm(form: string): void {
    this.#values.add(form);
    const prefix = form.slice(0, PREFIX_LENGTH);
    const lengths = this.#lengths.get(prefix) ?? [];
    if (lengths.includes(form.length)) return;
    this.#lengths.set(
      prefix,
      [...lengths, form.length].sort((a, b) => b - a),
    );
  }

  #matchAt(text: string, at: number): number | undefined {
    return this.#lengths.get(text.slice(at, at + PREFIX_LENGTH))?.find((length) => {
      const candidate = text.slice(at, at + length);
      return this.#values.has(candidate) && standsAlone(text, at, candidate);
    });
  }
}
