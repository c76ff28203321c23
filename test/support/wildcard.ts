/** Matches the whole of `text`, in which `…` stands for anything. */
export function wildcard(text: string, flags: string) {
  const parts = text.split('…').map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, flags);
}
