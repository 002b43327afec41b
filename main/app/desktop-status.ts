import { type BrowserWindow, dialog, Notification, powerSaveBlocker } from 'electron';
import { fractionDone, isActive, type JobSnapshot } from '../../common/job.ts';
import { describeProblem, say } from '../../common/messages/index.ts';

/** Tells the desktop of this app's jobs: the taskbar, the power manager and notifications. */
export class DesktopStatus {
  readonly #window: BrowserWindow;
  readonly #active = new Map<string, JobSnapshot>();
  #blocker: number | undefined;

  constructor(window: BrowserWindow) {
    this.#window = window;
  }

  get isBusy(): boolean {
    return this.#active.size > 0;
  }

  update(snapshot: JobSnapshot): void {
    const { id, state, problem } = snapshot;
    if (isActive(state)) this.#active.set(id, snapshot);
    else this.#active.delete(id);
    if (state === 'done' || (!isActive(state) && problem)) {
      const body = problem ? describeProblem(problem) : say.jobs.totals(snapshot);
      new Notification({
        title: `${say.jobs.states[state]}: ${say.jobs.title(snapshot)}`,
        body: body.replaceAll('<', '‹'),
      })
        .on('click', () => this.#window.show())
        .show();
    }
    this.#refresh();
  }

  forgetJobs(): void {
    this.#active.clear();
    this.#refresh();
  }

  async confirmQuit(): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.#window, {
      type: 'question',
      message: say.shell.quitQuestion,
      detail: say.shell.quitDetail,
      buttons: [say.shell.pauseAndQuit, say.shell.keepRunning],
      defaultId: 1,
      cancelId: 1,
    });
    return response === 0;
  }

  #refresh(): void {
    const [first] = this.#active.values();
    if (!this.#window.isDestroyed()) this.#window.setProgressBar(first ? fractionDone(first) : -1);
    if (first) {
      this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (this.#blocker !== undefined) {
      powerSaveBlocker.stop(this.#blocker);
      this.#blocker = undefined;
    }
  }
}
