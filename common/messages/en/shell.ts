/** The desktop's own dialogs. */
export const shell = {
  fileTypes: { data: 'Data files', mapping: 'Mappings', credentials: 'Key files', all: 'All files' },
  quitQuestion: 'A job is still running.',
  quitDetail: 'If you quit, it is paused and nothing is lost. You can resume it the next time you open Longshore.',
  pauseAndQuit: 'Pause and quit',
  keepRunning: 'Keep running',
};
