import path from 'node:path';
import { app, type UtilityProcess, utilityProcess } from 'electron';
import { Caller } from '../../preload/caller.ts';
import type { Notice } from '../../preload/contract.ts';
import { logEvent } from '../jobs/log.ts';

/** Keeps the engine's process running. Its jobs are journalled, so a crash loses nothing. */
export class Supervisor {
  readonly engine = new Caller((request) => this.#running().postMessage(request));
  readonly #onNotice: (notice: Notice) => void;
  #process: UtilityProcess | undefined;

  constructor(onNotice: (notice: Notice) => void) {
    this.#onNotice = onNotice;
    this.#running();
  }

  /** Started again only when it is next needed, so that an engine that cannot start does not spin. */
  #running(): UtilityProcess {
    this.#process ??= utilityProcess
      .fork(path.join(import.meta.dirname, 'engine.js'), [app.getLocale()], { serviceName: 'Longshore engine' })
      .on('message', (notice: Notice) => ('id' in notice ? this.engine.receive(notice) : this.#onNotice(notice)))
      .on('exit', (status) => {
        if (status !== 0) logEvent('engineStopped', status);
        this.#process = undefined;
        this.engine.failAll({ code: 'engineStopped' });
        this.#onNotice({ type: 'engineRestarted' });
      });
    return this.#process;
  }
}
