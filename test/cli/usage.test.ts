import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { quoteArgument } from '../../main/cli/command-text.ts';
import { longshore, start } from '../support/command.ts';
import { freePort } from '../support/emulators.ts';
import { fileOf, lines, scratch } from '../support/files.ts';

test('a command with no target exits 2 and lists the choices', async () => {
  const { status, stderr } = await longshore('upload', fileOf('a\n1'));
  expect(status).toBe(2);
  expect(stderr).toMatch(/--sandbox[^]*--emulator[^]*Google Cloud/);
});

test.each([
  [['--rate', 'fast'], '--rate'],
  [['--bandwidth', '5 furlongs'], '--bandwidth'],
  [['--max-wait', 'soon'], '--max-wait'],
  [['--encoding', 'klingon'], '--encoding'],
  [['--delimiter', 'ab'], '--delimiter'],
  [['--header-row', '0'], '--header-row'],
  [['--type', 'a=number'], '--type'],
  [['--zone', 'Mars/Olympus'], '--zone'],
  [['--zone', 'BST'], 'such as Asia/Shanghai'],
  [['--zone', 'CST'], 'such as Asia/Shanghai'],
  [['--namespace', 'a b'], '--namespace'],
  [['--key', 'nope'], 'no column "nope"'],
  [['--kind', '__x__'], '__x__'],
  [['--project', 'p'], '--sandbox'],
  [['--if-exists', 'skip', '--append'], '--append'],
  [['--frobnicate'], '--frobnicate'],
])('%j is wrong usage', async (flags, named) => {
  const { status, stderr } = await longshore('upload', fileOf('a\n1'), '--sandbox', flags);
  expect(status).toBe(2);
  expect(stderr).toContain(named);
});

test('an empty --emulator is not taken for Google Cloud', async () => {
  expect(await longshore('count', '--kind', 'A', '--project', 'p', '--emulator', '')).toMatchObject({
    status: 2,
    json: { error: { option: '--emulator' } },
  });
});

test('an emulator that is not there, named in the environment, is reported and not waited for', async () => {
  const env = { DATASTORE_EMULATOR_HOST: `127.0.0.1:${await freePort()}` };
  expect(await start(['count', '--kind', 'A', '--project', 'p', '--json'], env).ended).toMatchObject({
    status: 1,
    json: { error: { code: 'unreachable' } },
  });
});

test('a missing file fails by name', async () => {
  expect(await longshore('inspect', scratch('nope.csv'))).toMatchObject({
    status: 1,
    json: { error: { code: 'fileMissing' } },
  });
});

test('a mapping is not saved over another file unasked', async () => {
  const args = ['inspect', fileOf('a\n1'), '--save-mapping', fileOf('precious', 'm.yaml')];
  expect((await longshore(...args)).status).toBe(2);
  expect((await longshore(...args, '--overwrite')).status).toBe(0);
});

test('rising keys and values are pointed out before anything is written', async () => {
  const file = fileOf(
    lines('id,at,dice', 20_000, (row) => `${row},${new Date(row * 1e6).toISOString()},${(row * 7) % 6}`),
  );
  expect((await longshore('upload', file, '--key', 'id', '--sandbox', '--dry-run')).json.hotSpots).toEqual([
    { on: 'key' },
    { on: 'property', name: 'at' },
  ]);
});

test('a cell cannot send the terminal commands', async () => {
  const { stderr } = await start(['upload', fileOf('n\n\x1b[2J'), '--type', 'n=integer', '--sandbox']).ended;
  expect(stderr).toContain(String.raw`\x1b[2J`);
  expect(stderr).not.toContain('\x1b');
});

test.skipIf(process.platform === 'win32').each(["it's", '$(echo no) `x` "y" *', 'a b\nc', '北京'])(
  'the shell gives back %j',
  (argument) => {
    expect(execFileSync('sh', ['-c', `printf %s ${quoteArgument(argument)}`], { encoding: 'utf8' })).toBe(argument);
  },
);
