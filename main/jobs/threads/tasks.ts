import type { Layout } from '../../../common/reading.ts';
import { readerFor } from '../../formats/index.ts';
import type { Block } from '../../formats/records.ts';
import type { Conversion } from '../../mapping/compile.ts';
import { blockConverter } from '../../mapping/convert-block.ts';
import type { Converted } from '../../mapping/converted.ts';
import { type Profile, profileRecords } from '../../mapping/profile.ts';
import { transfer } from '../copy/steps.ts';
import { lookOver, render } from '../download/tasks.ts';

/** The work that threads share. Each task is set up once, and then run on many inputs. */
export const TASKS = {
  lookOver,
  render,
  transfer,

  profile({ layout }: { layout: Layout }): (block: Block) => Profile {
    return (block) => profileRecords(readerFor(layout).parse(block, layout), block.lines, layout);
  },

  convert({ layout, conversion }: { layout: Layout; conversion: Conversion }): (block: Block) => Converted {
    const convert = blockConverter(conversion);
    return (block) => convert(readerFor(layout).parse(block, layout), block.lines.length);
  },
};

export type TaskName = keyof typeof TASKS;
export type SetupOf<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
type Run<Name extends TaskName> = Extract<Awaited<ReturnType<(typeof TASKS)[Name]>>, (input: never) => unknown>;
export type InputOf<Name extends TaskName> = Parameters<Run<Name>>[0];
export type OutputOf<Name extends TaskName> = ReturnType<Run<Name>>;

export async function setUp<Name extends TaskName>(
  name: Name,
  setup: SetupOf<Name>,
): Promise<(input: InputOf<Name>) => OutputOf<Name>> {
  return (TASKS[name] as (setup: SetupOf<Name>) => Promise<(input: InputOf<Name>) => OutputOf<Name>>)(setup);
}
