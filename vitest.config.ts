import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isChaos = ({ moduleId }: TestSpecification): boolean => /chaos[^/]*$/.test(moduleId);

/** The chaos tests are long and mostly wait, so at the end they would leave the cores idle. */
class ChaosFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => Number(isChaos(b)) - Number(isChaos(a)));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Node runs the TypeScript itself, as it does for the worker threads.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    // More than the cores of a small machine, since many tests wait on a server or a timer.
    maxWorkers: 4,
    sequence: { sequencer: ChaosFirst },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
