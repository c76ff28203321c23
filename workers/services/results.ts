import type { Exchange } from '../contract/common.ts';
import type { ResultSummary } from '../contract/results.ts';
import { toJson } from '../core/json-text.ts';
import { limits } from '../core/limits.ts';
import { byteLength } from '../core/text.ts';
import { insertResult } from '../db/results.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { newId, sha256 } from '../runtime/ids.ts';
import { logError } from '../runtime/log.ts';

/**
 * Stores a reply without its exchanges, and returns it with its `result_id`. The id stays null for a guest, for a
 * reply past the size limit, and when D1 fails: the reply is worth more than its record.
 */
export async function keepResult<Reply extends { result_id: string | null; exchanges: Exchange[] }>(
  { db, caller }: ServiceContext,
  about: Pick<ResultSummary, 'kind' | 'domain' | 'grade'>,
  reply: Reply,
): Promise<Reply> {
  if (caller.kind === 'guest') return reply;
  const body = toJson({ ...reply, exchanges: undefined, result_id: undefined });
  if (byteLength(body) > limits.resultBytes) return reply;
  const id = newId('res');
  const row = {
    ...about,
    id,
    workspaceId: caller.workspaceId,
    bodyHash: await sha256(body),
    createdAt: new Date().toISOString(),
  };
  try {
    await insertResult(db, row, body);
  } catch (error) {
    logError('result_not_stored', error);
    return reply;
  }
  return { ...reply, result_id: id };
}
