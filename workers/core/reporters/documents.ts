import { HTML_POLICY, htmlReport } from './html.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';

const NOTHING = "default-src 'none'";

/** The forms of a report that the API and the command both give. Each takes the exchanges that its findings cite. */
export const DOCUMENTS = {
  junit: { write: junitReport, type: 'application/xml', policy: NOTHING },
  markdown: { write: markdownReport, type: 'text/markdown', policy: NOTHING },
  html: { write: htmlReport, type: 'text/html', policy: HTML_POLICY },
} as const;
