import { say } from '../../../common/messages/index.ts';
import { connectionSchema } from '../../../common/settings.ts';
import { findCredentials } from '../../datastore/grpc/credentials-file.ts';
import { installedEmulators, startEmulator, USUAL_EMULATOR_PORT } from '../../datastore/local-emulator.ts';
import { changeSettings, connectionNamed, readSettings } from '../../jobs/settings.ts';
import { testConnection } from '../../jobs/test-connection.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { type Options, parsed, targetFrom } from '../options.ts';
import { print, printJson, table, tell } from '../terminal.ts';

/** With no target named, it is the project of the credentials. */
async function withProject(options: Options): Promise<Options> {
  const isNamed = options.sandbox || options.connection || options.project || options.emulator !== undefined;
  return isNamed ? options : { ...options, project: (await findCredentials(options.credentials)).project };
}

export const connections: Handler = async (_, options) => {
  const { save, remove, json } = options;
  const without = (name: string): ReturnType<typeof readSettings>['connections'] =>
    readSettings().connections.filter((each) => each.name !== name);
  if (remove !== undefined) changeSettings({ connections: without(connectionNamed(remove).name) });
  if (save !== undefined) {
    const target = targetFrom(await withProject(options));
    const colour = options.colour ?? (target.type === 'cloud' ? 'orange' : 'blue');
    const connection = parsed(connectionSchema, { name: save, colour, target }, { name: 'save' });
    changeSettings({ connections: [...without(connection.name), connection] });
  }
  const saved = readSettings().connections;
  const rows = saved.map(({ name, target }) => [name, say.jobs.targetName(target), say.jobs.place(target)]);
  if (json) printJson({ connections: saved });
  else print(rows.length > 0 ? table(rows) : say.connections.none);
  return EXIT.done;
};

export const test: Handler = async (_, options) => {
  const target = targetFrom(await withProject(options));
  tell(say.connections.testing(say.jobs.targetName(target), say.jobs.place(target)));
  const report = await testConnection(target);
  if (options.json) printJson(report);
  else print(report.canWrite ? say.connections.canWrite : say.connections.canOnlyRead);
  return EXIT.done;
};

export const emulator: Handler = async (_, { json }) => {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  const { address, ended } = await startEmulator(installedEmulators()[0], {
    port: USUAL_EMULATOR_PORT,
    signal: stopping.signal,
  });
  if (json) printJson({ address });
  else print(say.connections.emulatorCommand(address));
  await ended;
  return stopping.signal.aborted ? EXIT.done : EXIT.failed;
};
