import { jsonObjectSchema, pageQuerySchema } from '../../contract/common.ts';
import {
  alertListSchema,
  checkReportSchema,
  monitorDaysSchema,
  monitorResultListSchema,
  resultsQuerySchema,
} from '../../contract/monitors.ts';
import type { JsonObject } from '../../core/json.ts';
import { fromJson } from '../../core/json-text.ts';
import { notFound } from '../../core/request-error.ts';
import { listAlerts } from '../../db/monitor-alerts.ts';
import { findReport, findStoredProfile, listDays, listMonitorResults } from '../../db/monitor-history.ts';
import { ownMonitor } from '../../services/monitors.ts';
import { Resource } from '../http/router.ts';

export const monitorHistoryRoutes = new Resource({ tag: 'Monitors', needs: 'monitors' });

monitorHistoryRoutes.add('GET /monitors/{id}/results', {
  summary: "List a monitor's results",
  query: resultsQuerySchema,
  reply: [200, monitorResultListSchema, 'Newest first, for 30 days.'],
  handle: async (c) => listMonitorResults(c.db, (await ownMonitor(c, c.params.id)).id, c.query),
});

monitorHistoryRoutes.add('GET /monitors/{id}/reports/{report_id}', {
  summary: "Read a check's report",
  reply: [200, checkReportSchema, 'Why the check failed, was inconclusive or was graded below A.'],
  async handle(c) {
    const report = await findReport(c.db, (await ownMonitor(c, c.params.id)).id, Number(c.params.report_id) || 0);
    if (!report) throw notFound('report');
    return report;
  },
});

monitorHistoryRoutes.add('GET /monitors/{id}/days', {
  summary: "Read a monitor's results by day",
  reply: [200, monitorDaysSchema, 'The last 90 days in UTC, oldest first.'],
  handle: async (c) => ({ days: await listDays(c.db, (await ownMonitor(c, c.params.id)).id) }),
});

monitorHistoryRoutes.add('GET /monitors/{id}/alerts', {
  summary: "List a monitor's alerts",
  query: pageQuerySchema,
  reply: [200, alertListSchema, 'Newest first, each with its delivery attempts.'],
  handle: async (c) => listAlerts(c.db, (await ownMonitor(c, c.params.id)).id, c.query),
});

monitorHistoryRoutes.add('GET /monitors/{id}/manifests/{hash}', {
  summary: 'Read the profile that a check saw',
  reply: [200, jsonObjectSchema, 'With its keys sorted.'],
  async handle(c) {
    const manifest = await findStoredProfile(c.db, (await ownMonitor(c, c.params.id)).id, c.params.hash);
    if (!manifest) throw notFound('profile');
    return fromJson<JsonObject>(manifest);
  },
});
