import { signal } from '@preact/signals';
import type { PatternTest } from '../../workers/core/schema/walk.ts';

/** The matcher is large and few schemas have a pattern, so it loads when one is first met. Until then, none is checked. */
export const patternTest = signal<PatternTest>(() => {
  import('../../workers/core/schema/pattern.ts').then(
    ({ matchesPattern }) => {
      patternTest.value = matchesPattern;
    },
    // The server checks the pattern too, when the call is sent.
    () => undefined,
  );
  return undefined;
});
