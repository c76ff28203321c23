import type { Grade } from '../../contract/common.ts';
import { grade } from '../rules/grade.ts';
import type { Recording } from '../scenarios/recording.ts';
import type { Transport } from '../transports/connection.ts';
import type { Grouped } from './findings.ts';

/** The best score of each letter, and the least. */
const BANDS: Record<Grade, [top: number, floor: number]> = {
  A: [100, 90],
  B: [89, 80],
  C: [79, 70],
  D: [69, 60],
  F: [59, 0],
};

/** What each further finding takes off the score, in hundredths. */
export const COSTS = { error: 3, warning: 1, info: 0 } as const;

function letterOf(findings: readonly Grouped[], { store, journey, failure }: Recording): Grade {
  const errors = findings.filter(({ finding }) => finding.severity === 'error');
  const blocking = errors.filter(({ finding }) => finding.impact === 'blocks');
  const stepsOver = (wanted: string): Recording['journey'] => journey.filter(({ transport }) => transport === wanted);
  const isStuck = (transport: string): boolean => stepsOver(transport).some(({ status }) => status === 'fail');
  const isShut = (transport: Transport): boolean => {
    const passed = (wanted: string): boolean =>
      stepsOver(transport).some(({ step, status }) => step === wanted && status === 'pass');
    const cannotPay = stepsOver(transport).some(({ step, status }) => step === 'order' && status === 'fail');
    const isBarred = blocking.some(
      ({ finding: { rule, transports }, partial }) =>
        !partial && rule !== 'journey' && (transports.length === 0 || transports.includes(transport)),
    );
    return cannotPay || (isStuck(transport) && !passed('ready')) || isBarred;
  };
  if (!store ? failure : store.transports.length > 0 && store.transports.every(isShut)) return 'F';
  if (errors.some(({ finding }) => finding.impact === 'money' || finding.impact === 'privacy')) return 'D';
  if (blocking.length > 0 || store?.transports.some(isStuck)) return 'C';
  return errors.length > 0 ? 'B' : 'A';
}

/** The letter says what harm the errors do. The score places a store within that letter, by how much is wrong. */
export function gradeAudit(findings: readonly Grouped[], recording: Recording): { grade: Grade; score: number } {
  const letter = letterOf(findings, recording);
  const [top, floor] = recording.store ? BANDS[letter] : [0, 0];
  // The first error has already cost the letter.
  const start = top + (letter === 'A' ? 0 : COSTS.error);
  return grade(
    findings.map(({ finding }) => finding),
    { points: 100, start, ceiling: top, floor, cost: (severity) => COSTS[severity] },
  );
}
