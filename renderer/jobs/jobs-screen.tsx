import { Button, Group, Progress, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconListDetails } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { fractionDone, isUnfinished, type JobSnapshot } from '../../common/job.ts';
import { bytes, dateAndTime, percent } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { call, forget, problemOf, useAction, useAnswer } from '../engine.ts';
import { selectableRow } from '../parts/entity-views.tsx';
import { Confirm, ProblemCard, Screen } from '../parts/layout.tsx';
import { StateTag, Tag, TargetTag } from '../parts/tag.tsx';
import { show } from '../shell/state.ts';

function JobRow({ job, isFirst }: { job: JobSnapshot; isFirst: boolean }): ReactNode {
  const { id, target, createdAt, state, totals } = job;
  return (
    <tr {...selectableRow(isFirst, () => show({ name: 'job', job: id }))}>
      <td>
        <strong>{say.jobs.title(job)}</strong>
      </td>
      <td>
        <TargetTag target={target} /> {target.type !== 'sandbox' && target.project}
      </td>
      <td>{dateAndTime(createdAt)}</td>
      <td>
        <Group gap="xs" wrap="nowrap">
          <Progress w={80} value={fractionDone(job) * 100} aria-label={say.window.job.progress} />
          {percent(fractionDone(job))}
        </Group>
      </td>
      <td>
        <StateTag state={state} />{' '}
        {totals.rejected > 0 && <Tag tone="bad">{say.window.estimate.setAside(totals.rejected)}</Tag>}
      </td>
      <td>{bytes(job.diskBytes)}</td>
    </tr>
  );
}

export function JobsScreen(): ReactNode {
  const words = say.window.jobs;
  const { data: jobs, error } = useAnswer('jobs', {});
  const [isClearing, clearing] = useDisclosure();
  const clear = useAction(() => call('clearHistory', {}).then(() => forget('jobs')));
  const aside = jobs?.some(({ state }) => !isUnfinished(state)) && (
    <Button variant="default" onClick={clearing.open}>
      {words.clear}
    </Button>
  );
  return (
    <Screen title={say.window.screens.jobs} aside={aside}>
      <ProblemCard problem={problemOf(error ?? clear.error)} />
      {jobs?.length === 0 && (
        <div className="card welcome fills">
          <IconListDetails size={44} stroke={1.2} aria-hidden />
          <h2>{words.empty}</h2>
          <Text c="dimmed">{words.emptyNote}</Text>
        </div>
      )}
      {jobs && jobs.length > 0 && (
        <div className="card sheet roomy fills">
          <table className="fitted" aria-label={say.window.screens.jobs}>
            <thead>
              <tr>
                {words.columns.map((heading) => (
                  <th key={heading}>{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {jobs.map((job, at) => (
                <JobRow key={job.id} job={job} isFirst={at === 0} />
              ))}
            </tbody>
          </table>
        </div>
      )}
      <Confirm
        opened={isClearing}
        question={words.clearQuestion}
        yes={words.clearYes}
        onClose={clearing.close}
        onConfirm={clear.mutate}
      >
        {words.clearDetail}
      </Confirm>
    </Screen>
  );
}
