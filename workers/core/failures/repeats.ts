import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';

/** The problems that are worth showing beside a call's failures: not those that only quote one. */
export function besidesFailure(problems: readonly Note[], ...failures: (Failure | undefined)[]): Note[] {
  return problems.filter(({ message }) => !failures.some((failure) => failure && message.endsWith(failure.message)));
}
