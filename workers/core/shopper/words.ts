const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** A pattern for a count, in figures or in words. */
export const COUNT = `(?:[1-9]\\d{0,3}|(?:an? |one |two )?dozen|${NUMBERS.join('|')}|twenty)`;

export function countOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (text.endsWith('dozen')) return text.startsWith('two') ? 24 : 12;
  return text === 'twenty' ? 20 : NUMBERS.indexOf(text) + 1 || Number(text);
}

export function wordsOf(text: string): string[] {
  const plain = text.toLowerCase().replace(/['’]/g, '').replaceAll('&', ' and ');
  return plain.match(/\d+\.\d+|[\p{L}\p{M}\d]+/gu) ?? [];
}

/** The same for a word's singular and plural, with or without its accents. */
export function stemOf(word: string): string {
  const bare = word.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, '');
  return bare.replace(/(?<=..)(?:ies|ie)$/, 'y').replace(/(?<=ss|sh|ch|x)es$|(?<=.[^s])s$/, '');
}
