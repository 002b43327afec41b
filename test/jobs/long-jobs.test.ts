import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { listJobs } from '../../main/jobs/history.ts';
import { BIN, longshore, start, totalsOf } from '../support/command.ts';
import { freePort } from '../support/emulators.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { grpcError, rawClient, serveDatastore } from '../support/grpc-server.ts';
import { describeOn, newPlace } from '../support/places.ts';
import { mutationsIn, onCommit, relayTo } from '../support/relay.ts';
import { shapedLink } from '../support/shaped-link.ts';

const ROWS = 2000;
const REPLACING = ['--kind', 'Item', '--key', 'id', '--if-exists', 'replace', '--sandbox'];
const uploadNewer = (key: string) => ['upload', fileOf(`id,text\n${key},newer`, 'Newer.csv'), ...REPLACING];
const DONE = { read: ROWS, written: ROWS, skipped: 0, rejected: 0 };
const rowsFile = (name?: string) =>
  fileOf(
    lines('id,text', ROWS, (row) => `k${row},${'x'.repeat(500)}`),
    name,
  );
const until = <Result>(find: () => Result) => vi.waitUntil(find, { timeout: 30_000, interval: 30 });

/** Starts a slow upload and waits until it has written something. */
async function slowUpload(flags: readonly string[], file = rowsFile()) {
  const running = start(['upload', file, '--key', 'id', '--rate', '100', '--json', flags]);
  const { id } = await until(() => listJobs().find(({ state, totals }) => state === 'running' && totals.written > 0));
  return { ...running, id, file };
}

async function pausedUpload(flags: readonly string[] = ['--sandbox']) {
  const upload = await slowUpload(flags);
  upload.child.kill('SIGTERM');
  expect((await upload.ended).status).toBe(4);
  return upload;
}

const resume = (...flags: string[]) => longshore('resume', '--rate', 'none', flags);

describeOn(['sandbox'], 'stopping and going on', () => {
  test.each(['SIGINT', 'SIGTERM'] as const)('%s pauses', async (signal) => {
    const { child, ended } = await slowUpload(['--sandbox']);
    child.kill(signal);
    const { status, json } = await ended;
    expect([status, json.state]).toEqual([4, 'paused']);
    expect(await newPlace().read()).toHaveLength(json.written);
    expect(totalsOf(await resume())).toEqual(DONE);
  });

  test('another process can pause a job or change its pace, but not run it', async () => {
    const { id, ended } = await slowUpload(['--sandbox']);
    expect((await longshore('resume', id)).json.error.code).toBe('jobRunning');
    expect((await longshore('pause', id)).json.state).toBe('paused');
    expect((await ended).status).toBe(4);

    const resumed = start(['resume', id, '--json']);
    await until(() => listJobs()[0]!.state === 'running');
    await longshore('pace', id, '--rate', 'none');
    expect((await resumed.ended).json).toMatchObject({ ...DONE, pace: { mode: 'fast' } });
  });

  test('a cancelled job keeps what it wrote and cannot be resumed; clearing the history spares unfinished jobs', async () => {
    const { id, ended } = await slowUpload(['--sandbox']);
    const { json } = await longshore('cancel', id);
    expect([(await ended).status, json.state]).toEqual([1, 'cancelled']);
    expect(await newPlace().read()).toHaveLength(json.written);
    expect((await longshore('resume', id)).json.error.code).toBe('jobEnded');

    const paused = await pausedUpload(['--sandbox', '--namespace', 'other']);
    expect((await longshore('jobs', '--clear')).json.jobs).toMatchObject([{ job: paused.id }]);
    expect((await longshore('cancel', paused.id)).json.state).toBe('cancelled');
  });

  test('a second job on the kind waits its turn, and then finds that it is no longer empty', async () => {
    const first = await slowUpload(['--sandbox']);
    const second = start(uploadNewer('k1'));
    await until(() => listJobs()[0]!.state === 'queued');
    await longshore('pace', first.id, '--rate', 'none');
    expect([(await first.ended).status, (await second.ended).status]).toEqual([0, 0]);
    expect((await newPlace().read())[0]).toEqual({ __key__: 'Item("k1")', text: 'newer' });
  });

  test("resuming a job that a later one has overtaken needs the user's word", async () => {
    const { id } = await pausedUpload();
    await longshore(uploadNewer(`k${ROWS}`));
    expect(await resume(id)).toMatchObject({ status: 2, json: { error: { code: 'overtaken' } } });
    expect(totalsOf(await resume(id, '--yes'))).toEqual(DONE);
  });

  test('a changed input is refused by name, even at the same size; a touched or moved one is not', async () => {
    const { file } = await pausedUpload();
    const original = fs.readFileSync(file);
    fs.writeFileSync(file, Buffer.concat([original.subarray(0, -2), Buffer.from('y\n')]));
    expect((await resume()).json.error).toMatchObject({ code: 'inputChanged', file });

    fs.writeFileSync(file, original);
    fs.renameSync(file, scratch('moved.csv'));
    expect(await resume()).toMatchObject({ status: 2, json: { error: { code: 'inputMissing' } } });
    expect(totalsOf(await resume('--file', scratch('moved.csv')))).toEqual(DONE);
  });

  test('an input that changes under a running job pauses it', async () => {
    const { id, file, ended } = await slowUpload(['--sandbox']);
    fs.appendFileSync(file, 'late,row\n');
    await longshore('pace', id, '--rate', 'none');
    expect((await ended).json).toMatchObject({ state: 'paused', problem: { code: 'inputChanged' } });
  });

  test('a cap on writes a day holds across processes, and can be lifted', async () => {
    const capped = start(['upload', rowsFile(), '--key', 'id', '--daily-writes', '700', '--sandbox']);
    const waiting = () => until(() => listJobs().find(({ live }) => live?.hold.by === 'daily'));
    expect((await waiting()).totals.written).toBe(700);
    capped.child.kill('SIGKILL');
    await capped.ended;

    const resumed = start(['resume', '--json']);
    await setTimeout(1500);
    const { id, totals } = await waiting();
    expect(totals.written).toBe(700);
    await longshore('pace', id, '--daily-writes', 'none');
    expect(totalsOf(await resumed.ended)).toEqual(DONE);
  });
});

describeOn(['firestore'], 'faults', (store) => {
  test.each([
    ['RESOURCE_EXHAUSTED', 'Quota exceeded.', 'quotaExhausted'],
    ['UNAUTHENTICATED', 'Request had invalid authentication credentials.', 'notSignedIn'],
    ['PERMISSION_DENIED', 'Missing or insufficient permissions.', 'permissionDenied'],
    ['INTERNAL', 'Internal error encountered.', 'serverFault'],
  ] as const)(
    '%s pauses the job and says what to do; nothing finished is sent again',
    async (status, message, code) => {
      const place = newPlace(store);
      let isBroken = true;
      let applied = 0;
      using relay = await relayTo(
        place.address,
        onCommit((request, forward) => {
          if (isBroken && applied >= 500) throw grpcError(status, message);
          applied += mutationsIn(request).length;
          return forward();
        }),
      );
      expect(await longshore('upload', rowsFile(), place.via(relay.address))).toMatchObject({
        status: 4,
        json: { state: 'paused', problem: { code } },
      });
      isBroken = false;
      expect(totalsOf(await resume())).toEqual(DONE);
      expect([applied, (await place.read()).length]).toEqual([ROWS, ROWS]);
    },
  );

  test('a lost network is waited out, up to --max-wait', async () => {
    const place = newPlace(store);
    const port = await freePort();
    const upstream = rawClient(place.address);
    const connectNetwork = () => serveDatastore((method, request) => upstream.call(method, request), { port });
    let network = await connectNetwork();
    const impatient = await slowUpload([...place.via(network.address), '--max-wait', '1s']);
    network[Symbol.dispose]();
    expect(await impatient.ended).toMatchObject({ status: 4, json: { problem: { code: 'unreachable' } } });

    const patient = start(['resume', '--rate', 'none', '--json']);
    await until(() => listJobs()[0]!.live?.hold.by === 'network');
    network = await connectNetwork();
    const result = await patient.ended;
    network[Symbol.dispose]();
    upstream.close();
    expect(result.stderr).toContain('Waiting for the network');
    expect(totalsOf(result)).toEqual(DONE);
  });

  test('a process that is frozen, as by sleep, goes on afterwards', async () => {
    const place = newPlace(store);
    const { id, child, ended } = await slowUpload(place.flags);
    child.kill('SIGSTOP');
    await setTimeout(1500);
    child.kill('SIGCONT');
    await longshore('pace', id, '--rate', 'none');
    expect(totalsOf(await ended)).toEqual(DONE);
    expect(await place.read()).toHaveLength(ROWS);
  });

  test('the next job on a kind waits out a commit that was never answered', async () => {
    const place = newPlace(store);
    let isFirst = true;
    using relay = await relayTo(
      place.address,
      onCommit((_, forward) => {
        if (!isFirst) return forward();
        isFirst = false;
        throw grpcError('DEADLINE_EXCEEDED');
      }),
    );
    const upload = (text: string) =>
      start(['upload', fileOf(text), '--key', 'id', '--if-exists', 'replace', place.via(relay.address)]);
    expect((await upload('id,v\na,old').ended).status).toBe(0);
    const next = upload('id,v\na,new');
    const { live, totals } = await until(() => listJobs().find((job) => job.live?.hold.by === 'earlierCommits'));
    next.child.kill('SIGTERM');
    await next.ended;
    expect(totals.read).toBe(0);
    expect((live!.hold as { until: number }).until).toBeGreaterThan(listJobs()[1]!.createdAt + 15_000);
  });

  test.skipIf(process.platform === 'win32')(
    'a journal that cannot grow pauses the job, which resumes exactly',
    async () => {
      const place = newPlace(store);
      const file = fileOf(lines('n', 20_000, String));
      const limited = ['bash', '-c', `ulimit -f 400; trap '' XFSZ; exec "$@"`, '-', process.execPath, BIN];
      const stopped = await start(['upload', file, '--rate', '20000', '--json', place.flags], {}, limited).ended;
      expect(stopped).toMatchObject({ status: 4, json: { state: 'paused', problem: { code: 'diskFault' } } });
      expect((await resume()).json).toMatchObject({ read: 20_000, written: 20_000 });
      expect((await longshore('count', '--kind', 'Item', place.flags)).json.count).toBe(20_000);
    },
  );

  test('compression turns itself off if the server refuses it', async () => {
    const place = newPlace(store);
    let refusals = 1;
    using relay = await relayTo(
      place.address,
      onCommit((_, forward) =>
        refusals-- > 0 ? Promise.reject(grpcError('UNIMPLEMENTED', "Can't find decompressor for gzip")) : forward(),
      ),
    );
    using link = await shapedLink(relay.address, {});
    expect(
      totalsOf(await longshore('upload', rowsFile(), '--compress', '--rate', '1000', place.via(link.address))),
    ).toEqual(DONE);
    const uncompressed = link.carried.up;
    await longshore('upload', rowsFile(), '--compress', '--append', place.via(link.address));
    expect(uncompressed).toBeGreaterThan(ROWS * 400);
    expect(link.carried.up - uncompressed).toBeLessThan(ROWS * 100);
  });
});
