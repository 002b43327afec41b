import { Skeleton, Tabs, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { exact } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Target } from '../../common/target.ts';
import { problemOf, useAnswer } from '../engine.ts';
import { ProblemCard } from '../parts/layout.tsx';

const SHOWN_GROUPS = 1000;

function Totals({ target, kind }: { target: Target; kind: string }): ReactNode {
  const words = say.search.totals;
  const { data, error } = useAnswer('counter', { target, kind });
  if (error) return <ProblemCard problem={problemOf(error)} />;
  if (!data) return <Skeleton className="fills" />;
  const shown = data.groups.slice(0, SHOWN_GROUPS);
  const largest = Math.max(...shown.map(({ total }) => Math.abs(Number(total))));
  return (
    <>
      <Text>
        <strong>{words.summary(exact(data.total), data.groups.length)}</strong>{' '}
        {data.groups.length > shown.length && words.firstOnly(shown.length)}
      </Text>
      <div className="card sheet totals fills" tabIndex={0} role="region" aria-label={words.title}>
        <table>
          <thead>
            <tr>
              <th>{words.group}</th>
              <th className="number">{words.total}</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {shown.map(({ group, total }) => (
              <tr key={group}>
                <td className={group ? undefined : 'absent'} title={group}>
                  {group || words.noGroup}
                </td>
                <td className="number">{exact(total)}</td>
                <td>
                  <div
                    className="bar"
                    data-negative={total.startsWith('-') || undefined}
                    style={{ width: `${(100 * Math.abs(Number(total))) / largest}%` }}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

/** A counter's totals, with its shards (`children`) on another tab. */
export function CounterView({
  children,
  ...counter
}: {
  target: Target;
  kind: string;
  children: ReactNode;
}): ReactNode {
  const words = say.search.totals;
  return (
    <Tabs className="tabs fills" defaultValue="totals" keepMounted={false}>
      <Tabs.List aria-label={words.view}>
        <Tabs.Tab value="totals">{words.title}</Tabs.Tab>
        <Tabs.Tab value="shards">{words.shards}</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="totals">
        <Totals {...counter} />
      </Tabs.Panel>
      <Tabs.Panel value="shards">{children}</Tabs.Panel>
    </Tabs>
  );
}
