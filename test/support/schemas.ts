/** A few kilobytes that double in size with each level of references. */
export function refBomb(levels: number) {
  const $defs = Object.fromEntries(
    Array.from({ length: levels }, (_, level) => {
      const next = { $ref: `#/$defs/d${level + 1}` };
      return [`d${level}`, { allOf: [next, { ...next }] }];
    }),
  );
  return {
    type: 'object',
    properties: { a: { $ref: '#/$defs/d0', description: 'Anything.' } },
    $defs: { ...$defs, [`d${levels}`]: { type: 'object', properties: {} } },
  };
}
