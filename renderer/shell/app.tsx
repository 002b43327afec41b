import { type DragEvent, type ReactNode, useState } from 'react';
import { BrowseScreen } from '../browse/browse-screen.tsx';
import { CopyScreen } from '../selection/copy-screen.tsx';
import { DeleteScreen } from '../selection/delete-screen.tsx';
import { DownloadWizard } from '../selection/download-wizard.tsx';
import { JobScreen } from '../job/job-screen.tsx';
import { JobsScreen } from '../jobs/jobs-screen.tsx';
import { beginUploads } from '../upload/draft.ts';
import { UploadWizard } from '../upload/upload-wizard.tsx';
import { Sidebar } from './sidebar.tsx';
import { useShell } from './state.ts';

function CurrentScreen(): ReactNode {
  const screen = useShell((state) => state.screen);
  switch (screen.name) {
    case 'upload':
      return <UploadWizard />;
    case 'download':
      return <DownloadWizard />;
    case 'browse':
      return <BrowseScreen />;
    case 'copy':
      return <CopyScreen selection={screen.selection} />;
    case 'delete':
      return <DeleteScreen selection={screen.selection} />;
    case 'jobs':
      return <JobsScreen />;
    case 'job':
      return <JobScreen key={screen.job} job={screen.job} resume={screen.resume} />;
  }
}

/** Files can be dropped anywhere in the window. */
export function App(): ReactNode {
  const [isDragging, setDragging] = useState(false);
  const onDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setDragging(true);
  };
  const onDrop = (event: DragEvent): void => {
    const files = [...event.dataTransfer.files];
    setDragging(false);
    if (files.length === 0) return;
    event.preventDefault();
    beginUploads(files.map((file) => window.longshore.pathOf(file)));
  };
  return (
    <div
      className="frame"
      data-dragging={isDragging || undefined}
      onDragOver={onDragOver}
      onDragLeave={() => setDragging(false)}
      onDrop={onDrop}
    >
      <Sidebar />
      <CurrentScreen />
    </div>
  );
}
