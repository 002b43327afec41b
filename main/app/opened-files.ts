import path from 'node:path';
import { app } from 'electron';

/** Files that the desktop has asked the app to open. They wait here, since the page may not be listening yet. */
export class OpenedFiles {
  #waiting: string[] = [];
  onArrival: (() => void) | undefined;

  constructor() {
    this.#add(OpenedFiles.inArguments());
    app.on('second-instance', (_, __, ___, files) => this.#add(files as string[]));
    app.on('open-file', (event, file) => {
      event.preventDefault();
      this.#add([file]);
    });
  }

  static inArguments(): string[] {
    const named = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
    // Run from a checkout, the first is the app's own folder.
    return named.map((file) => path.resolve(file)).filter((file) => file !== app.getAppPath());
  }

  take(): string[] {
    return this.#waiting.splice(0);
  }

  #add(files: readonly string[]): void {
    this.#waiting.push(...files);
    this.onArrival?.();
  }
}
