import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import {
  type AuditReply,
  auditListQuerySchema,
  auditListSchema,
  auditQuerySchema,
  auditReplySchema,
} from '../../contract/audit-routes.ts';
import { type AuditReport, auditInputSchema } from '../../contract/audits.ts';
import { jsonObjectSchema } from '../../contract/common.ts';
import { fromJson } from '../../core/json-text.ts';
import { limits } from '../../core/limits.ts';
import { parseAddress } from '../../core/net/address.ts';
import { Refusal, unsettle } from '../../core/refusal.ts';
import { listAudits } from '../../db/audits.ts';
import { startAudit } from '../../runtime/audits.ts';
import { spendQuota } from '../../runtime/quota.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const auditRoutes = createRouter();
const shared = { tags: ['Audits'], ...requires('inspect') };

async function asDocument(reply: AuditReply, format: 'junit' | 'markdown' | 'html'): Promise<Response> {
  if (reply.status !== 'finished') {
    const detail = reply.note ?? 'The audit has not finished. Ask again with `wait`, in seconds.';
    throw new Refusal(409, 'audit_not_finished', detail);
  }
  const { DOCUMENTS } = await import('../../core/reporters/documents.ts');
  const { write, type, policy } = DOCUMENTS[format];
  return new Response(write(reply as AuditReport, reply.exchanges), {
    headers: {
      'content-type': `${type}; charset=utf-8`,
      'content-security-policy': `${policy}; frame-ancestors 'none'`,
    },
  });
}

auditRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/audits',
    summary: 'Audit a store',
    description:
      'Walks the journey over each transport and checks every reply. It counts as one run of the daily limit.',
    request: { body: jsonBody(auditInputSchema) },
    responses: { 202: jsonReply(z.object({ id: z.string() }), 'The audit has begun.'), ...refusals },
  }),
  async (c) => {
    const { caller } = c.var;
    const input = c.req.valid('json');
    const domain = parseAddress(input.domain, 'domain').host;
    if (input.disabled_rules || input.only_rules) (await import('../../core/audit/rules.ts')).chooseRules(input);
    if (input.session_id) unsettle(await sessionObject(c.env, input.session_id).checkRoom(caller));
    await spendQuota(c.env, caller, 'runs', 1);
    return c.json({ id: await startAudit(c.env, caller, domain, input) }, 202);
  },
);

auditRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/audits',
    summary: 'List past audits',
    request: { query: auditListQuerySchema },
    responses: { 200: jsonReply(auditListSchema, 'Newest first. Each is kept for 30 days.'), ...refusals },
  }),
  async (c) => {
    const { domain, ...page } = c.req.valid('query');
    const host = domain && parseAddress(domain, 'domain').host;
    const { items, next } = await listAudits(c.var.db, c.var.caller.workspaceId, page, host);
    return c.json({ audits: items, next }, 200);
  },
);

const text = { schema: z.string() };

auditRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/audits/{id}',
    summary: 'Read an audit, or wait for it',
    request: { params: idParams, query: auditQuerySchema },
    responses: {
      200: {
        description: 'The audit. Any `format` but JSON is a 409 until it has finished.',
        content: {
          'application/json': { schema: auditReplySchema },
          'application/xml': text,
          'text/markdown': text,
          'text/html': text,
        },
      },
      ...refusals,
    },
  }),
  async (c) => {
    const { wait, format } = c.req.valid('query');
    const auditor = c.env.AUDITS.getByName(c.req.valid('param').id);
    const json = unsettle(await auditor.read(c.var.caller.workspaceId, Math.min(wait, limits.waitSeconds) * 1000));
    if (format !== 'json') return asDocument(fromJson(json), format);
    return new Response(json, { headers: { 'content-type': 'application/json' } });
  },
);

auditRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/audits/{id}/recording',
    summary: "Download an audit's recording",
    request: { params: idParams },
    responses: { 200: jsonReply(jsonObjectSchema, 'Every call and exchange, for `cartwright replay`.'), ...refusals },
  }),
  async (c) => {
    const auditor = c.env.AUDITS.getByName(c.req.valid('param').id);
    const body = unsettle(await auditor.recording(c.var.caller.workspaceId));
    return c.body(body, 200, { 'content-type': 'application/json' }) as never;
  },
);

auditRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/audits/{id}/cancel',
    summary: 'Stop an audit',
    request: { params: idParams },
    responses: {
      200: jsonReply(auditReplySchema, 'It has canceled what it had open. Its report is kept.'),
      ...refusals,
    },
  }),
  async (c) => {
    const auditor = c.env.AUDITS.getByName(c.req.valid('param').id);
    return c.json(fromJson(unsettle(await auditor.cancel(c.var.caller.workspaceId))) as AuditReply, 200);
  },
);

auditRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/audits/{id}',
    summary: 'Delete an audit',
    request: { params: idParams },
    description: 'One that is running is first stopped, and cancels what it has open.',
    responses: {
      200: jsonReply(auditReplySchema, 'It is gone. It was running, and has left an order or more at the store.'),
      204: { description: 'It is gone.' },
      ...refusals,
    },
  }),
  async (c) => {
    const last = unsettle(await c.env.AUDITS.getByName(c.req.valid('param').id).remove(c.var.caller.workspaceId));
    return last ? c.json(fromJson(last) as AuditReply, 200) : c.body(null, 204);
  },
);
