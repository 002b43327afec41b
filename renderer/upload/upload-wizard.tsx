import type { ReactNode } from 'react';
import { ColumnsStep } from './columns/columns-step.tsx';
import { DestinationStep } from './destination-step.tsx';
import { useDraft } from './draft.ts';
import { FileStep } from './file-step.tsx';
import { ReviewStep } from './review-step.tsx';
import { useUpload } from './use-upload.ts';
import { Welcome } from './welcome.tsx';

const STEP_VIEWS = [FileStep, DestinationStep, ColumnsStep, ReviewStep];

function CurrentStep({ file }: { file: string }): ReactNode {
  const Step = STEP_VIEWS[useDraft((draft) => draft.step)]!;
  return <Step upload={useUpload(file)} />;
}

export function UploadWizard(): ReactNode {
  const file = useDraft((draft) => draft.file);
  const opening = useDraft((draft) => draft.opening);
  return file === undefined ? <Welcome /> : <CurrentStep key={opening} file={file} />;
}
