import path from 'node:path';
import envPaths from 'env-paths';

/** The folder of the sandbox, the journals and the settings, shared by the app and the command line. */
export function homeFolder(): string {
  return path.resolve(process.env.LONGSHORE_HOME || envPaths('Longshore', { suffix: '' }).data);
}
