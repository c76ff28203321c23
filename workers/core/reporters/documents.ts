import type { AuditReport } from '../../contract/audits.ts';
import { briefReport, briefResults } from './brief.ts';
import { githubReport } from './github.ts';
import { HTML_POLICY, htmlReport, htmlResults } from './html.ts';
import { junitReport, junitResults } from './junit.ts';
import { markdownReport, markdownResults } from './markdown.ts';
import { resultsOfAudit } from './results.ts';
import { sarifReport } from './sarif.ts';

const NOTHING = "default-src 'none'";

/** The forms that the API and the command both give: `write` for an audit with the exchanges that it cites, `list` for other results. */
export const DOCUMENTS = {
  junit: { write: junitReport, list: junitResults, type: 'application/xml', policy: NOTHING },
  markdown: { write: markdownReport, list: markdownResults, type: 'text/markdown', policy: NOTHING },
  html: { write: htmlReport, list: htmlResults, type: 'text/html', policy: HTML_POLICY },
  sarif: {
    write: (report: AuditReport): string => sarifReport(resultsOfAudit(report)),
    list: sarifReport,
    type: 'application/sarif+json',
    policy: NOTHING,
  },
  github: {
    write: (report: AuditReport): string => githubReport(resultsOfAudit(report)),
    list: githubReport,
    type: 'text/plain',
    policy: NOTHING,
  },
  brief: { write: briefReport, list: briefResults, type: 'text/plain', policy: NOTHING },
} as const;
