/** A download's name, such as `audit-shop.example.com-2026-12-01-091500.html`. The time is UTC. */
export function downloadName(kind: string, domain: string, time: string, ending: string): string {
  const stamp = time.slice(0, 19).replace('T', '-').replaceAll(':', '');
  return `${[kind, domain, stamp].join('-').replace(/[^\w.-]+/g, '-')}.${ending}`;
}
