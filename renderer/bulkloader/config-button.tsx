import { Button, Group, Modal, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Mapping } from '../../common/mapping.ts';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Direction, TransformerReport } from '../../common/transformers.ts';
import { type AttachmentProps, HooksFields } from '../conversions/attachment-fields.tsx';
import { call, problemOf, useAction } from '../engine.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { ProblemCard } from '../parts/layout.tsx';
import { saveMapping } from '../upload/mapping-files.ts';

const SHOWN_PROBLEMS = 3;

interface Props {
  direction: Direction;
  /** How well a transformer suits what is in the wizard. The best is offered first. */
  fitOf: (mapping: Mapping) => number;
  attaching: AttachmentProps;
  onUse: (mapping: Mapping) => void;
}

function Choice({
  reports,
  direction,
  fitOf,
  attaching,
  onUse,
  onClose,
}: Props & { reports: readonly TransformerReport[]; onClose: () => void }): ReactNode {
  const words = say.bulkloader.window;
  const fits = reports.map(({ mapping }) => (mapping ? fitOf(mapping) : -1));
  const [at, choose] = useState(fits.indexOf(Math.max(...fits)));
  const saving = useAction(saveMapping);
  const { mapping, [direction]: way } = reports[at]!;
  const needsHooks = way.problems.length > 0 && !way.isBarred;
  const use = (): void => {
    onClose();
    onUse(mapping!);
  };
  return (
    <Stack gap="sm">
      <ChoiceSelect
        data-autofocus
        label={words.transformer}
        choices={reports.map(({ name, connector }, place) => [String(place), `${name} (${connector})`] as const)}
        value={String(at)}
        onChange={(place) => choose(Number(place))}
      />
      {way.problems.slice(0, SHOWN_PROBLEMS).map((problem, place) => (
        <ProblemCard key={place} problem={problem} />
      ))}
      {needsHooks && <HooksFields {...attaching} />}
      <ProblemCard problem={problemOf(saving.error)} />
      <Group justify="flex-end" mt="xs">
        <Button variant="default" mr="auto" disabled={way.isBarred} onClick={() => saving.mutate(mapping!)}>
          {words.saveMapping}
        </Button>
        <Button variant="default" onClick={onClose}>
          {words.cancel}
        </Button>
        <Button disabled={way.isBarred || (needsHooks && !attaching.attachments?.hooks)} onClick={use}>
          {words.use}
        </Button>
      </Group>
    </Stack>
  );
}

/** Opens a bulkloader.yaml, and hands over one of its transformers as a mapping. */
export function ConfigButton(props: Props): ReactNode {
  const words = say.bulkloader.window;
  const opening = useAction(async () => {
    const file = await call('chooseFile', { purpose: 'mapping' });
    return file === undefined ? undefined : { file, reports: await call('readConfig', { file }) };
  });
  const { data, error, reset } = opening;
  return (
    <>
      <Button variant="default" onClick={() => opening.mutate()}>
        {words.open}
      </Button>
      <Modal
        opened={Boolean(data ?? error)}
        size="lg"
        title={<strong>{data ? words.title(fileName(data.file)) : words.unread}</strong>}
        withCloseButton={false}
        onClose={reset}
      >
        {data && <Choice {...props} reports={data.reports} onClose={reset} />}
        {error && (
          <ProblemCard problem={problemOf(error)}>
            <Button variant="default" onClick={reset}>
              {say.window.back}
            </Button>
          </ProblemCard>
        )}
      </Modal>
    </>
  );
}
