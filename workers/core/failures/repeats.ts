import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';

/** The problems that are worth showing beside a failure: not those that only quote it. */
export function besidesFailure(problems: readonly Note[], failure: Failure | undefined): Note[] {
  return problems.filter(({ message }) => !failure || !message.endsWith(failure.message));
}
