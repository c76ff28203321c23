import { toJson } from '../json-text.ts';

const PREFIX_LENGTH = 2;
const MAX_LENGTH = 256;
/** A value this long is no ordinary word, so it counts even inside a longer one. */
const DISTINCT_LENGTH = 12;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const ENDS_IN_ESCAPE = /(?:%[0-9A-F]{2}|\\[nrt])$/i;
/** Scripts written without spaces have no word edges to look for. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** A phone number is the same in any layout, with or without its country and area. */
const PHONE_DIGITS = 7;
const DIGIT_RUN = /\+?\(?\d(?:[ ().-]{0,2}\d){6,}/g;

/** Text without letter case or accents. Each character keeps its position. */
export function fold(text: string): string {
  const plain = text.replace(/[\u00a0-\u052f\u1e00-\u1fff]/g, (character) => character.normalize('NFD').charAt(0));
  return plain.toLowerCase().replaceAll('ς', 'σ').replace(/\s/g, ' ');
}

function phoneParts(run: string): string[] {
  const digits = run.replace(/\D/g, '').slice(0, 32);
  return Array.from({ length: digits.length - PHONE_DIGITS + 1 }, (_, at) => digits.slice(at, at + PHONE_DIGITS));
}

function standsAlone(text: string, start: number, value: string): boolean {
  if (value.length >= DISTINCT_LENGTH || UNSPACED.test(value)) return true;
  const before = text.charAt(start - 1);
  const after = text.charAt(start + value.length);
  // The postcode 2026 is not the start of a date.
  if (/^\d{1,4}$/.test(value) && (before === '-' || after === '-')) return false;
  const opens = !WORD_CHARACTER.test(before) || ENDS_IN_ESCAPE.test(text.slice(Math.max(0, start - 3), start));
  return opens && !WORD_CHARACTER.test(after);
}

/** Finds any of many known values in text, in any letter case, in one pass whose cost does not grow with their number. */
export class Echoes {
  readonly #values = new Set<string>();
  /** The lengths worth trying at a position, by the characters there, longest first. */
  readonly #lengths = new Map<string, number[]>();
  readonly #phoneParts = new Set<string>();

  add(value: string): void {
    const inUrl = encodeURIComponent(value.replace(/\p{Cs}/gu, ''));
    const forms = [value, value.toUpperCase(), inUrl, inUrl.replaceAll('%20', '+'), toJson(value).slice(1, -1)];
    // Two letters turn up by chance, but two characters of Chinese are a whole name.
    const shortest = UNSPACED.test(value) ? PREFIX_LENGTH : PREFIX_LENGTH + 1;
    for (const form of forms) if (form.length >= shortest) this.#addForm(fold(form.slice(0, MAX_LENGTH)));
  }

  /** Adds whatever in `text` could be a phone number. */
  addNumbers(text: string): void {
    for (const [run] of text.matchAll(DIGIT_RUN)) for (const part of phoneParts(run)) this.#phoneParts.add(part);
  }

  replace(original: string, mask: string): string {
    const isKnown = (run: string): boolean => phoneParts(run).some((part) => this.#phoneParts.has(part));
    const text =
      this.#phoneParts.size > 0 ? original.replace(DIGIT_RUN, (run) => (isKnown(run) ? mask : run)) : original;
    const folded = fold(text);
    let masked = '';
    let copied = 0;
    for (let at = 0; this.#values.size > 0 && at <= text.length - PREFIX_LENGTH; at++) {
      const length = this.#matchAt(folded, at);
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
