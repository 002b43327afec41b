import type { Journal } from './journal.ts';
import type { Work, WorkContext } from './work.ts';

/** What differs between one type of job and the next. */
export interface JobBehaviour<Spec> {
  /** Throws if the job's input is gone or has changed. `movedTo` is where the user says it is now. */
  checkInput?(journal: Journal, spec: Spec, movedTo: string | undefined): Promise<void>;
  open(context: WorkContext, spec: Spec): Promise<Work>;
  /** Writes the journal's rejects to a file and returns its path. Without this, their keys and reasons are listed. */
  saveRejects?(journal: Journal, spec: Spec): Promise<string>;
  /** Called once the job has ended for good. */
  cleanUp?(journal: Journal, spec: Spec): Promise<void>;
}
