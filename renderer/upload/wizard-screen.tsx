import { Button } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { ENCODINGS } from '../../common/encodings.ts';
import { isDelimited } from '../../common/formats.ts';
import type { Layout } from '../../common/reading.ts';
import { bytes, fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { Note, Screen, SmallButton, Steps } from '../parts/layout.tsx';
import { beginUploads, changeDraft, STEPS, useDraft } from './draft.ts';
import type { Upload } from './use-upload.ts';

export function WizardSteps(): ReactNode {
  const current = useDraft((draft) => draft.step);
  return (
    <Steps
      names={STEPS.map((name) => say.wizard.steps[name])}
      current={current}
      onPick={(step) => changeDraft({ step })}
    />
  );
}

export function delimiterName(delimiter: string): string {
  const name = say.wizard.file.delimiters[delimiter[0]!] ?? delimiter;
  return delimiter.length > 1 ? say.wizard.file.andSpace(name) : name;
}

interface Props {
  upload: Upload;
  /** In place of the file's size, after its encoding and delimiter. */
  status?: string | undefined;
  subtitle?: string | undefined;
  tools?: ReactNode;
  /** Whether Continue can be pressed, or the buttons that take its place. */
  next: ReactNode;
  children: ReactNode;
}

const factsOf = ({ format, encoding, delimiter }: Layout): string[] =>
  isDelimited(format) ? [ENCODINGS[encoding][0], delimiterName(delimiter)] : [say.data.formats[format]];

export function WizardScreen({
  upload: { file, detection },
  status,
  subtitle,
  tools,
  next,
  children,
}: Props): ReactNode {
  const { step, waiting } = useDraft();
  useHotkeys([['mod+Enter', () => next === true && changeDraft({ step: step + 1 })]], []);
  const facts =
    detection && [...factsOf(detection.layout), status ?? (detection.size && bytes(detection.size))].filter(Boolean);
  const footer = (
    <>
      {step > 0 && (
        <Button variant="default" onClick={() => changeDraft({ step: step - 1 })}>
          {say.window.back}
        </Button>
      )}
      {tools}
      <span className="push" />
      {typeof next === 'boolean' ? (
        <Button disabled={!next} onClick={() => changeDraft({ step: step + 1 })}>
          {say.window.continue}
        </Button>
      ) : (
        next
      )}
    </>
  );
  return (
    <Screen title={fileName(file)} subtitle={subtitle ?? facts?.join(' · ')} aside={<WizardSteps />} footer={footer}>
      {waiting.length > 0 && (
        <div className="card notes">
          <Note actions={<SmallButton onClick={() => beginUploads(waiting)}>{say.wizard.file.skipFile}</SmallButton>}>
            {say.wizard.file.waiting(waiting.map(fileName))}
          </Note>
        </div>
      )}
      {children}
    </Screen>
  );
}
