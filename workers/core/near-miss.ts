function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** Whether one letter added, dropped or changed, or two swapped, makes the one into the other. */
function isOneSlipApart(one: string, other: string): boolean {
  let start = 0;
  while (start < one.length && one[start] === other[start]) start++;
  const [a, b] = [one.slice(start), other.slice(start)];
  const isSwap = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return isSwap || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
}

/** The candidate that is `name` in another case, with other separators or, if it is long enough to tell, mistyped. */
export function nearMiss(name: string, candidates: readonly string[]): string | undefined {
  const wanted = plain(name);
  const others = candidates.filter((candidate) => candidate !== name);
  return (
    others.find((candidate) => plain(candidate) === wanted) ??
    others.find((candidate) => wanted.length > 4 && isOneSlipApart(plain(candidate), wanted))
  );
}
