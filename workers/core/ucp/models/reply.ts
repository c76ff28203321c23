import type { z } from 'zod';
import { withDoubles } from '../../json.ts';
import type { Version } from '../versions.ts';
import { booking } from './booking.ts';
import { lookupResult, productResult, searchResult } from './catalog.ts';
import { cart, checkout, order } from './checkout.ts';
import { messages } from './common.ts';
import { envelope } from './envelope.ts';
import { EXTENSIONS, type ReplyKind } from './extensions.ts';
import { issuesOf, type SchemaIssue } from './issues.ts';
import { type Era, eraOf, memoized, object, uri } from './parts.ts';

const KINDS: Record<ReplyKind, { since: Version; model(era: Era): z.ZodType }> = {
  checkout: { since: '2026-01-11', model: checkout },
  order: { since: '2026-01-11', model: order },
  cart: { since: '2026-04-08', model: cart },
  search: { since: '2026-04-08', model: searchResult },
  lookup: { since: '2026-04-08', model: lookupResult },
  product: { since: '2026-04-08', model: productResult },
  error: { since: '2026-04-08', model: errorReply },
  booking: { since: '2026-09-24', model: booking },
};

function errorReply(era: Era): z.ZodType {
  return object({ ucp: envelope(era, 'error'), messages: messages(era, 1) }, { continue_url: uri }).strict();
}

const baseModel = memoized((version: Version, kind: ReplyKind) => KINDS[kind].model(eraOf(version)));

const extensionModel = memoized((version: Version, kind: ReplyKind, name: string) =>
  object({}, EXTENSIONS.get(name)?.(eraOf(version))[kind] || {}),
);

/** Whether a version defines this kind of reply at all. */
export function isModelled(version: Version, kind: ReplyKind): boolean {
  return KINDS[kind].since <= version;
}

/**
 * Everything that keeps a payload from being a reply of this kind, composed with the active `extensions`. Those that
 * have no model here, such as a vendor's, add nothing.
 */
export function validateReply(
  version: Version,
  kind: ReplyKind,
  payload: unknown,
  extensions: readonly string[] = [],
): SchemaIssue[] {
  const known = [...new Set(extensions)].filter((name) => EXTENSIONS.has(name));
  const models = [baseModel(version, kind), ...known.map((name) => extensionModel(version, kind, name))];
  const doubles = withDoubles(payload);
  const issues = models.flatMap((model) => issuesOf(model, payload, doubles));
  return [...new Map(issues.toReversed().map((issue) => [issue.path, issue])).values()].reverse();
}
