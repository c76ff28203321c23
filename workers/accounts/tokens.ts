import type { NewToken, TokenInput } from '../contract/tokens.ts';
import { ExpiringCache } from '../core/cache.ts';
import { invalidField, notFound, RequestError } from '../core/request-error.ts';
import { type Database, openDatabase } from '../db/database.ts';
import { deleteToken, describeToken, findToken, insertToken, noteTokenUse, type TokenRow } from '../db/tokens.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { type Caller, OWNER } from '../runtime/caller.ts';
import { newId, randomSecret, sha256 } from '../runtime/ids.ts';
import { logError } from '../runtime/log.ts';
import { meterOf } from '../runtime/quota.ts';
import { settingsOf } from '../runtime/settings.ts';

type KnownToken = TokenRow & Pick<Caller, 'meter'>;

const TOKEN_FORM = /^cw_[0-9a-f]{48}$/;
const known = new ExpiringCache<KnownToken>();

/** Costs no D1 round trip on a warm isolate, and no write that the request waits for. */
export async function callerForToken(
  env: Bindings,
  token: string,
  background: Pick<ExecutionContext, 'waitUntil'>,
): Promise<Caller | undefined> {
  if (isOwnerToken(env, token)) return OWNER;
  if (!TOKEN_FORM.test(token)) return undefined;
  const hash = await sha256(token);
  const warm = known.get(hash);
  const row = warm ?? (await lookUp(env, hash));
  const now = new Date().toISOString();
  if (!row || (row.expiresAt !== null && row.expiresAt <= now)) return undefined;
  if (!warm) {
    known.set(hash, row);
    background.waitUntil(
      noteTokenUse(openDatabase(env.DB), row.id, now).catch((error) => logError('token_use_not_noted', error)),
    );
  }
  const { workspaceId, userId, abilities, meter } = row;
  return { kind: 'token', tokenId: row.id, workspaceId, userId, abilities, meter };
}

function isOwnerToken(env: Bindings, token: string): boolean {
  const encoder = new TextEncoder();
  const owner = encoder.encode(settingsOf(env).CARTWRIGHT_TOKEN ?? '');
  const given = encoder.encode(token);
  return given.length === owner.length && crypto.subtle.timingSafeEqual(given, owner);
}

/** The nearest replica first; the primary too, since a token made a moment ago may not have spread. */
async function lookUp(env: Bindings, hash: string): Promise<KnownToken | undefined> {
  const row =
    (await findToken(openDatabase(env.DB.withSession()), hash)) ?? (await findToken(openDatabase(env.DB), hash));
  return row && { ...row, meter: row.makerEmail ? await meterOf(env, row.makerEmail) : row.workspaceId };
}

export async function createToken(db: Database, caller: Caller, input: TokenInput): Promise<NewToken> {
  const beyond = input.abilities.find((ability) => !caller.abilities.includes(ability));
  if (beyond)
    throw new RequestError(403, 'ability_missing', `A token cannot grant "${beyond}", which it lacks itself.`);
  const createdAt = new Date().toISOString();
  const expiresAt = input.expires_at ? new Date(input.expires_at).toISOString() : null;
  if (expiresAt !== null && expiresAt <= createdAt) throw invalidField('expires_at', 'That time has passed');
  const token = `cw_${randomSecret(24)}`;
  const row: TokenRow = {
    id: newId('tok'),
    workspaceId: caller.workspaceId,
    userId: caller.userId,
    name: input.name,
    hash: await sha256(token),
    abilities: [...new Set(input.abilities)],
    expiresAt,
    lastUsedAt: null,
    createdAt,
  };
  if (!(await insertToken(db, row))) throw notFound('workspace');
  return { ...describeToken(row), token };
}

export async function revokeToken(db: Database, workspaceId: string, id: string): Promise<void> {
  if (!(await deleteToken(db, workspaceId, id))) throw notFound('token');
  forgetTokens((row) => row.id === id);
}

/** Makes a deletion hold at once in this isolate. Elsewhere it holds when the memory runs out. */
export function forgetTokens(matches: (row: TokenRow) => boolean): void {
  known.forget(matches);
}
