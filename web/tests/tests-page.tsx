import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { TestReport, TestResult } from '../../workers/contract/tests.ts';
import { isNewError, leftBehind } from '../../workers/core/reporters/summary.ts';
import { listTransports, plural } from '../../workers/core/text.ts';
import { Evidence } from '../audit/evidence.tsx';
import { headersTyped, parseHeaders } from '../inspector/headers.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { usePermission } from '../lib/permission.ts';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Checkbox, Form, TextArea } from '../ui/field.tsx';
import { ErrorNotice, Prose } from '../ui/notice.tsx';
import { Card, Page } from '../ui/page.tsx';
import { StorePicker } from '../ui/store-picker.tsx';
import { Verdict } from '../ui/verdict.tsx';

const EXAMPLE = `name: WELCOME10 takes 10% off
steps:
  - checkout:
      items: [{ id: red-roses-12-stems-paper, quantity: 2 }]
      discount_codes: [WELCOME10]
    expect:
      status: ready_for_complete
      totals: { discount: -780 }
`;

const TONES = { pass: 'pass', fail: 'fail', inconclusive: 'skip' } as const;

function Result({ test, report }: { test: TestResult; report: TestReport }): VNode {
  const exchange = report.exchanges.find(({ id }) => id === test.exchange_id);
  const owner = test.findings.find(isNewError)?.owner;
  return (
    <li class="stack tight">
      <p>
        <Verdict status={TONES[test.verdict]} /> <strong>{test.name}</strong>
      </p>
      <p class={test.passed ? 'muted' : undefined}>
        <Prose
          text={test.reason ? `Line ${test.line}. ${test.reason}` : `Passed over ${listTransports(test.transports)}.`}
        />
      </p>
      {owner && <p>{owner.note}</p>}
      {exchange && <Evidence exchange={exchange} />}
    </li>
  );
}

export function TestsPage(): VNode {
  const [store, setStore] = useDraft('test store', 'flower-shop.local', { given: useLocation().query.store });
  const [scenario, setScenario] = useDraft('scenario', EXAMPLE);
  const [sandbox, setSandbox] = usePermission(store, false);
  const [last, setLast] = useState<{ store: string; scenario: string; report: TestReport }>();
  const run = useAction(async () => {
    setLast(undefined);
    const { headers } = parseHeaders(headersTyped(store));
    const report = await api.post<TestReport>('/tests', { domain: store.trim(), headers, scenario, sandbox });
    setLast({ store, scenario, report });
  });
  const report = last?.store === store ? last.report : undefined;
  const passed = report?.tests.filter((test) => test.passed).length;

  return (
    <Page
      title="Tests"
      lead="Check your own business rules. A scenario runs over each transport, with every reply audited."
    >
      <Form onSubmit={run.run} label="Run a scenario" class="stack card pad">
        <StorePicker value={store} onValue={setStore} />
        <TextArea
          label="Scenario"
          hint="YAML. In the Inspector, Export, then Save as test, writes one from a session."
          rows={12}
          required
          value={scenario}
          onValue={setScenario}
        />
        <Checkbox
          label="This store is a sandbox"
          hint="Steps that pay then place orders."
          checked={sandbox}
          onValue={setSandbox}
        />
        <ErrorNotice error={run.error} />
        <div class="row">
          <Button type="submit" variant="primary" icon="play" busy={run.busy}>
            Run the scenario
          </Button>
        </div>
      </Form>
      {report && (
        <Card
          title={`${passed} of ${plural(report.tests.length, 'test')} passed`}
          lead={last?.scenario !== scenario && 'The scenario has changed since. Run it again.'}
        >
          {report.note && <p>{report.note}</p>}
          <ul class="plain stack">
            {report.tests.map((test, index) => (
              <Result key={index} test={test} report={report} />
            ))}
          </ul>
          {report.left_behind.length > 0 && <p class="muted">Left in the store: {leftBehind(report)}</p>}
        </Card>
      )}
      <Card title="Before every merge" lead="This writes the options, a baseline, a first scenario and a workflow.">
        <Snippet label="the command" text="cartwright init localhost:3000" />
      </Card>
    </Page>
  );
}
