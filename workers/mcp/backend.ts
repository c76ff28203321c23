import type { AuditInput, AuditReport } from '../contract/audits.ts';
import type { CallInput, CallReply } from '../contract/call.ts';
import type { Exchange } from '../contract/common.ts';
import type { DiscoverInput, DiscoverReply } from '../contract/discover.ts';
import type { TestInput, TestReport } from '../contract/tests.ts';
import type { ToolsInput, ToolsReply } from '../contract/tools.ts';

/** One call of one of our tools. */
export interface Work {
  /** Aborted when the client cancels, or goes away. */
  signal: AbortSignal;
  onProgress(requests: number): void;
}

/** What does the tools' work: the core itself over stdio, and the API's services over HTTP. Nothing comes from a cache. */
export interface Backend {
  discover(input: DiscoverInput, work: Work): Promise<DiscoverReply>;
  listTools(input: ToolsInput, work: Work): Promise<ToolsReply>;
  callTool(input: CallInput, work: Work): Promise<CallReply>;
  audit(input: AuditInput, work: Work): Promise<{ report: AuditReport; exchanges: Exchange[] }>;
  runScenario(input: TestInput, work: Work): Promise<TestReport>;
  /** Logs an error that is our bug, and gives what the client is told. */
  explain(error: unknown): string | Promise<string>;
}
