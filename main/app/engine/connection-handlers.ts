import type { Handlers } from '../../../preload/contract.ts';
import { findCredentials } from '../../datastore/grpc/credentials-file.ts';
import { setSystemProxy } from '../../datastore/grpc/proxy.ts';
import { signIn } from '../../formats/sql/connect.ts';
import { keepPassword } from '../../formats/sql/passwords.ts';
import { changeSettings, readSettings } from '../../jobs/settings.ts';
import { testConnection } from '../../jobs/test-connection.ts';

type Names =
  'settings' | 'changeSettings' | 'findCredentials' | 'testConnection' | 'setSystemProxy' | 'signInToDatabase';

export const connectionHandlers: Handlers<Names> = {
  settings: () => readSettings(),
  changeSettings: ({ settings }) => changeSettings(settings),
  findCredentials: ({ file }) => findCredentials(file),
  testConnection: ({ target }, { signal }) => testConnection(target, signal),
  setSystemProxy: ({ proxy }) => setSystemProxy(proxy),
  async signInToDatabase({ url, password }) {
    const place = keepPassword(url, password);
    await signIn(place);
    return place;
  },
};
