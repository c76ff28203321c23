import { versionHas } from '../ucp/dialect.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { operationFor } from '../ucp/operations.ts';
import type { Version } from '../ucp/versions.ts';
import type { RecordedCall } from './recording.ts';

/**
 * What the store made of a call. It `declined` with a business error, `refused` with a protocol error, or `crashed`.
 * An `unanswered` call shows nothing about the operation: it was lost, throttled or unauthorized, or is not there.
 */
export type Outcome = 'accepted' | 'declined' | 'refused' | 'crashed' | 'unanswered';

export function outcomeOf({ tool, failure, payload, cut, variation }: RecordedCall, version: Version): Outcome {
  if (cut) return 'unanswered';
  if (!failure) return isErrorOutcome(payload) ? 'declined' : 'accepted';
  const { layer, code, status = 0 } = failure;
  // Only a call that names another profile learns anything from being turned away for who it is.
  const asksAsAnother = variation === 'other_profile';
  if (layer === 'platform' || layer === 'manifest') return asksAsAnother ? 'refused' : 'unanswered';
  if (layer === 'auth' || code === 'unauthorized')
    return asksAsAnother && operationFor(tool)?.subject === 'order' ? 'refused' : 'unanswered';
  if (layer === 'network' || code === 'tool_not_found' || status === 429 || status === 503) return 'unanswered';
  if (code === 'tool_error') return 'declined';
  if (code === 'internal_error')
    return versionHas(version, 'internalErrorAsRefusal') && status < 500 ? 'refused' : 'crashed';
  const isGarbled = code === 'invalid_jsonrpc' || (layer === 'rest' && status < 400);
  return status >= 500 || isGarbled ? 'crashed' : 'refused';
}
