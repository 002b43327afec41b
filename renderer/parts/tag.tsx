import type { ReactNode } from 'react';
import type { JobState } from '../../common/job.ts';
import { say } from '../../common/messages/index.ts';
import type { Target } from '../../common/target.ts';

export type Tone = 'plain' | 'good' | 'warn' | 'bad';

export function Tag({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

const TARGET_TONES: Record<Target['type'], Tone> = { sandbox: 'good', emulator: 'plain', cloud: 'warn' };

export function TargetTag({ target }: { target: Target }): ReactNode {
  return <Tag tone={TARGET_TONES[target.type]}>{say.jobs.targetTypes[target.type]}</Tag>;
}

const STATE_TONES: Record<JobState, Tone> = {
  queued: 'plain',
  running: 'good',
  pausing: 'warn',
  paused: 'warn',
  done: 'good',
  cancelled: 'plain',
  failed: 'bad',
};

export function StateTag({ state }: { state: JobState }): ReactNode {
  return <Tag tone={STATE_TONES[state]}>{say.jobs.states[state]}</Tag>;
}
