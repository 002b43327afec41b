import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import type { Problem } from '../../common/problems.ts';
import type { ConnectionReport } from '../../common/target.ts';
import { ProblemCard } from '../parts/layout.tsx';

export function TestResult({
  report,
  problem,
}: {
  report: ConnectionReport | undefined;
  problem: Problem | undefined;
}): ReactNode {
  if (!report) return <ProblemCard problem={problem} />;
  return (
    <div className="card notes" role="status">
      <div className="note">
        <IconCircleCheck size={18} color={report.canWrite ? 'var(--accent)' : 'var(--warn-ink)'} aria-hidden />
        <div className="text">{report.canWrite ? say.connections.canWrite : say.connections.canOnlyRead}</div>
      </div>
    </div>
  );
}
