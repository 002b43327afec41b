/** Nothing of the user's own may reach a test. */
export function isolateEnvironment() {
  for (const name of Object.keys(process.env)) {
    if (
      /^(?:\w+_proxy|GRPC_\w+|DATASTORE_\w+|GOOGLE_\w+|PG[A-Z]+|MYSQL_PWD|LONGSHORE_DB_PASSWORD|LC_\w+|LANGUAGE)$/i.test(
        name,
      )
    )
      delete process.env[name];
  }
  Object.assign(process.env, { METADATA_SERVER_DETECTION: 'none', LANG: 'en_US.UTF-8' });
}
