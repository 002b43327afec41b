/** Testing connections, credentials, and the emulator that Longshore starts. */
export const connections = {
  none: 'No connection is saved. Save one with: longshore connections --save NAME --project P',
  impersonate: 'Account to impersonate',
  impersonateNone: 'None',
  expectedAccount: 'A service account, as in loader@my-project.iam.gserviceaccount.com',
  foundDefault: 'Using your application-default credentials.',
  foundAccount: (account: string) => `Signs in as ${account}.`,
  test: 'Test connection',
  testing: (target: string, place: string) => `Testing ${target} (${place})`,
  canWrite: 'Connected. This account can read and write.',
  canOnlyRead:
    'Connected, but this account can only read. To write, it needs the Cloud Datastore User role, roles/datastore.user.',
  emulatorName: 'Local emulator',
  startEmulator: 'Start the emulator',
  stopEmulator: 'Stop the emulator',
  emulatorNote: 'It keeps its entities in memory, until it is stopped or Longshore quits.',
  emulatorCommand: (address: string) =>
    `The emulator is running, and keeps its entities until you press Ctrl-C. Use it with: --project local --emulator ${address}`,
};
