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
import { RequestError } from '../../core/request-error.ts';
import { auditRecording, cancelAudit, pastAudits, readAudit, removeAudit, startAudit } from '../../services/audits.ts';
import { DOCUMENT_TYPES, documentResponse } from '../http/document.ts';
import { Resource } from '../http/router.ts';

export const auditRoutes = new Resource({ tag: 'Audits', needs: 'inspect' });

async function asDocument(
  reply: AuditReply,
  format: 'junit' | 'markdown' | 'html' | 'sarif' | 'github' | 'brief',
): Promise<Response> {
  if (reply.status !== 'finished') {
    const detail = reply.note ?? 'The audit has not finished. Ask again with `wait`, in seconds.';
    throw new RequestError(409, 'audit_not_finished', detail);
  }
  const { DOCUMENTS } = await import('../../core/reporters/documents.ts');
  return documentResponse(DOCUMENTS[format].write(reply as AuditReport, reply.exchanges), DOCUMENTS[format]);
}

auditRoutes.add('POST /audits', {
  summary: 'Audit a store',
  description: 'Walks the journey over each transport and checks every reply. It counts as one run of the daily limit.',
  body: auditInputSchema,
  reply: [202, z.object({ id: z.string() }), 'The audit has begun.'],
  handle: (c) => startAudit(c, c.body),
});

auditRoutes.add('GET /audits', {
  summary: 'List past audits',
  query: auditListQuerySchema,
  reply: [200, auditListSchema, 'Newest first. Each is kept for 30 days.'],
  handle: (c) => pastAudits(c, c.query),
});

auditRoutes.add('GET /audits/{id}', {
  summary: 'Read an audit, or wait for it',
  query: auditQuerySchema,
  reply: [200, auditReplySchema, 'The audit. Any `format` but JSON is a 409 until it has finished.'],
  otherTypes: DOCUMENT_TYPES,
  async handle(c) {
    const reply = await readAudit(c, c.params.id, c.query.wait);
    return c.query.format === 'json' ? reply : asDocument(reply, c.query.format);
  },
});

auditRoutes.add('GET /audits/{id}/recording', {
  summary: "Download an audit's recording",
  reply: [200, jsonObjectSchema, 'Every call and exchange, for `cartwright replay`.'],
  handle: async (c) => c.http.body(await auditRecording(c, c.params.id), 200, { 'content-type': 'application/json' }),
});

auditRoutes.add('POST /audits/{id}/cancel', {
  summary: 'Stop an audit',
  reply: [200, auditReplySchema, 'It has canceled what it had open. Its report is kept.'],
  handle: (c) => cancelAudit(c, c.params.id),
});

auditRoutes.add('DELETE /audits/{id}', {
  summary: 'Delete an audit',
  description: 'One that is running is first stopped, and cancels what it has open.',
  reply: [200, auditReplySchema, 'It is gone. It was running, and has left an order or more at the store.'],
  otherReplies: { 204: { description: 'It is gone.' } },
  handle: async (c) => (await removeAudit(c, c.params.id)) ?? c.http.body(null, 204),
});
