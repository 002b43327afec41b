import { Button, Progress, Text } from '@mantine/core';
import { type ReactNode, useRef, useState } from 'react';
import type { Mapping } from '../../common/mapping.ts';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Selection, Survey } from '../../common/selection.ts';
import { call, problemOf, useAction } from '../engine.ts';
import { Confirm, ProblemCard } from '../parts/layout.tsx';
import { changeDownload, useDownload } from '../selection/download-draft.ts';
import { NO_FILTER } from '../selection/filter.ts';
import { ConfigButton } from './config-button.tsx';

function take(mapping: Mapping): void {
  const { format = 'csv', ...writing } = mapping.writing ?? {};
  const isSameKind = useDownload.getState().kinds.join() === mapping.kind;
  const selection = isSameKind ? {} : { kinds: [mapping.kind], filter: NO_FILTER, search: undefined };
  changeDownload({ ...selection, mapping, format, writing, server: undefined, columns: undefined, step: 1 });
}

interface Props {
  selection: Selection | undefined;
  /** Of the whole kinds, whatever the filter. */
  size: Survey | undefined;
}

function CreateConfig({ selection, size }: Props): ReactNode {
  const words = say.bulkloader;
  const [isOpen, setOpen] = useState(false);
  const [fraction, setFraction] = useState<number>();
  const stop = useRef<AbortController>(undefined);
  const creating = useAction(async () => {
    const file = await call('chooseSavePath', { suggested: 'bulkloader.yaml' });
    if (!file) return undefined;
    const { target, kinds } = selection!;
    stop.current = new AbortController();
    setFraction(0);
    const read = await call(
      'createConfig',
      { target, kinds, file, count: size!.count },
      { signal: stop.current.signal, progress: setFraction },
    );
    return { file, text: words.told.created(fileName(file), kinds.length, read) };
  });
  const close = (): void => {
    stop.current?.abort();
    creating.reset();
    setFraction(undefined);
    setOpen(false);
  };
  const made = creating.data;
  return (
    <>
      <Button variant="default" disabled={!selection || !size} onClick={() => setOpen(true)}>
        {words.window.create}
      </Button>
      <Confirm
        opened={isOpen}
        question={words.window.createTitle}
        yes={made ? words.window.show : words.window.chooseFile}
        no={made ? words.window.close : words.window.cancel}
        disabled={creating.isPending}
        isHarmless
        staysOpen
        onClose={close}
        onConfirm={() => (made ? void call('showInFolder', { file: made.file }) : creating.mutate())}
      >
        <Text role="status">{made?.text ?? words.window.createNote(size?.count ?? 0, size?.isAtLeast ?? false)}</Text>
        {creating.isPending && fraction !== undefined && (
          <Progress mt="sm" aria-label={words.told.progress} value={fraction * 100} />
        )}
        <ProblemCard problem={problemOf(creating.error)} />
      </Confirm>
    </>
  );
}

export function DownloadConfig(props: Props): ReactNode {
  const { kinds, attachments } = useDownload();
  return (
    <>
      <ConfigButton
        direction="download"
        fitOf={({ kind }) => Number(kinds.includes(kind))}
        attaching={{ attachments, onChange: (changed) => changeDownload({ attachments: changed }) }}
        onUse={take}
      />
      <CreateConfig {...props} />
    </>
  );
}
