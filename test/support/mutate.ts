type Container = Record<string | number, unknown>;

const VALUES: unknown[] = [
  ...[null, true, false, 0, 1, -1, 18, 1.5, -250, 2 ** 53, 1e21, [], {}, [{}], ['x'], ['x', 'x'], [1], { x: 1 }],
  { toString: 1, valueOf: 1 },
  ...['', 'x', '12.50', 'usd', 'USD', 'C62', '2026-01-23', '2026-02-30', '1.0', 'draft', 'light', 'enc'],
  ...['com.example.pay', 'com.my-shop.pay', 'Com.Example', 'com.9.x', 'com.x-', ['com.example.pay']],
  ...['https://example.com/a?b=c#d', '/relative', 'https://example.com/a b', 'https://é.example', 'gid://shop/1'],
  ...['https://[::1]:8/x', 'https://example.com/%zz', 'https://example.com/[1]', '{{URL}}', 'mailto:a@example.com'],
  ...['2026-08-25T12:00:00Z', '2026-08-25T12:00:00', '2026-08-25 12:00:00+02:00', '2026-08-25T24:00:00Z'],
  ...['error', 'warning', 'info', 'unrecoverable', 'escalation', 'success', 'completed', 'requires_escalation'],
  ...['discount', 'subtotal', 'total', 'tax', 'shipping', 'pickup', 'shipping_address', 'business_location'],
  ...['rest', 'embedded', 'a2a', 'EC', 'OKP', 'P-384', 'card', 'removed', 'ready_for_complete', 'primary'],
];

function containersIn(value: unknown): Container[] {
  if (typeof value !== 'object' || value === null) return [];
  return [value as Container, ...Object.values(value).flatMap(containersIn)];
}

/** Every member found in the documents, so that one may be grafted onto another, across versions too. */
export function membersOf(documents: unknown[]): [string, unknown][] {
  const objects = documents.flatMap(containersIn).filter((each) => !Array.isArray(each));
  return [
    ...new Map(objects.flatMap(Object.entries).map((entry) => [`${entry[0]} ${typeof entry[1]}`, entry])).values(),
  ];
}

/** Seeded copies of a document, each with one member or item removed, replaced, renamed, repeated or added. */
export function mutations(document: unknown, members: [string, unknown][], count: number, seed: number) {
  let state = seed + 1;
  const roll = () => (state = (state * 48_271) % 2_147_483_647);
  return Array.from({ length: count }, () => {
    const [where, which, how, what] = [roll(), roll(), roll(), roll()];
    const mutant = structuredClone(document);
    const containers = containersIn(mutant);
    const target = containers[where % containers.length];
    const keys = Object.keys(target);
    const key = keys[which % keys.length] ?? '0';
    const value = structuredClone(VALUES[what % VALUES.length]);
    const [graftKey, graft] = members[which % members.length];
    const action = ['remove', 'replace', 'replace', 'replace', 'copy', 'graft', 'add'][how % 7];
    if (action === 'replace') target[key] = value;
    else if (Array.isArray(target))
      action === 'remove' ? target.splice(Number(key), 1) : target.push(target[0] ?? value);
    else if (action === 'remove') delete target[key];
    else if (action === 'copy') target[typeof value === 'string' ? value : 'copy'] = target[key] ?? null;
    else target[graftKey] = action === 'graft' ? structuredClone(graft) : value;
    return { mutant, change: `${action} ${key} ${graftKey} ${JSON.stringify(value)}` };
  });
}
